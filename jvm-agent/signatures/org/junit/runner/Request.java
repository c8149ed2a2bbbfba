package org.junit.runner;

public class Request {
    public static Request aClass(Class<?> type) { throw new Error(); }
    public Runner getRunner() { throw new Error(); }
}
