package org.junit.platform.engine;

public class TestExecutionResult {
    public enum Status { SUCCESSFUL, ABORTED, FAILED }

    public Status getStatus() { throw new Error(); }
    public java.util.Optional<Throwable> getThrowable() { throw new Error(); }
}
