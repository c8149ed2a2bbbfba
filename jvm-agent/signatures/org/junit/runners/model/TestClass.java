package org.junit.runners.model;

public class TestClass {
    public TestClass(Class<?> type) { throw new Error(); }
    public java.util.List<FrameworkMethod> getAnnotatedMethods(Class<? extends java.lang.annotation.Annotation> annotation) { throw new Error(); }
}
