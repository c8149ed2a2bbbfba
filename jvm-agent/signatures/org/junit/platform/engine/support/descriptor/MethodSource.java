package org.junit.platform.engine.support.descriptor;

public class MethodSource implements org.junit.platform.engine.TestSource {
    public String getClassName() { throw new Error(); }
    public String getMethodName() { throw new Error(); }
}
