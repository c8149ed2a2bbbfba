package junit.framework;

public class TestResult {
    public void addListener(TestListener listener) { throw new Error(); }
    public void stop() { throw new Error(); }
}
