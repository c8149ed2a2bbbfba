package org.junit.platform.engine.support.descriptor;

public class ClassSource implements org.junit.platform.engine.TestSource {
    public String getClassName() { throw new Error(); }
    public Class<?> getJavaClass() { throw new Error(); }
}
