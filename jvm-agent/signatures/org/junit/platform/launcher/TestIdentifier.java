package org.junit.platform.launcher;

public class TestIdentifier {
    public String getUniqueId() { throw new Error(); }
    public String getDisplayName() { throw new Error(); }
    public java.util.Optional<String> getParentId() { throw new Error(); }
    public java.util.Optional<org.junit.platform.engine.TestSource> getSource() { throw new Error(); }
    public boolean isTest() { throw new Error(); }
    public boolean isContainer() { throw new Error(); }
}
