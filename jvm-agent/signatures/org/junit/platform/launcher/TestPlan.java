package org.junit.platform.launcher;

public class TestPlan {
    public java.util.Set<TestIdentifier> getRoots() { throw new Error(); }
    public java.util.Set<TestIdentifier> getDescendants(TestIdentifier parent) { throw new Error(); }
}
