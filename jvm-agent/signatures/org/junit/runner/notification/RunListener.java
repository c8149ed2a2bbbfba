package org.junit.runner.notification;

public class RunListener {
    public void testStarted(org.junit.runner.Description test) { throw new Error(); }
    public void testFinished(org.junit.runner.Description test) { throw new Error(); }
    public void testFailure(Failure failure) { throw new Error(); }
    public void testAssumptionFailure(Failure failure) { throw new Error(); }
}
