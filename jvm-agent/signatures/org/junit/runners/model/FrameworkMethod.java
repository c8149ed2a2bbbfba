package org.junit.runners.model;

public class FrameworkMethod {
    public java.lang.reflect.Method getMethod() { throw new Error(); }
}
