package org.junit.runner.notification;

public class Failure {
    public org.junit.runner.Description getDescription() { throw new Error(); }
    public Throwable getException() { throw new Error(); }
}
