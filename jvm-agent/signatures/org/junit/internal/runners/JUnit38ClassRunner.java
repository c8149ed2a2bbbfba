package org.junit.internal.runners;

public class JUnit38ClassRunner extends org.junit.runner.Runner {
    public JUnit38ClassRunner(junit.framework.Test test) { throw new Error(); }
}
