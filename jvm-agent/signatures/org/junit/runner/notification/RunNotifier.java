package org.junit.runner.notification;

public class RunNotifier {
    public void addListener(RunListener listener) { throw new Error(); }
    public void pleaseStop() { throw new Error(); }
}
