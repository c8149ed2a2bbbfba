package org.junit.runner;

public class Runner {
    public Description getDescription() { throw new Error(); }
    public void run(org.junit.runner.notification.RunNotifier notifier) { throw new Error(); }
}
