package org.junit.platform.commons.support;

public class AnnotationSupport {
    public static java.util.List<java.lang.reflect.Method> findAnnotatedMethods(
            Class<?> type, Class<? extends java.lang.annotation.Annotation> annotation, HierarchyTraversalMode order) { throw new Error(); }
}
