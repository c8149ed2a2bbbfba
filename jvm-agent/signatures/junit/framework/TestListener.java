package junit.framework;

public interface TestListener {
    void startTest(Test test);
    void addError(Test test, Throwable thrown);
    void addFailure(Test test, AssertionFailedError thrown);
    void endTest(Test test);
}
