package junit.framework;

public class TestSuite implements Test {
    public TestSuite(Class<?> type) { throw new Error(); }
    public TestSuite(String name) { throw new Error(); }
    public static Test createTest(Class<?> type, String name) { throw new Error(); }
    public void addTest(Test test) { throw new Error(); }
    public String getName() { throw new Error(); }
    public int testCount() { throw new Error(); }
    public Test testAt(int index) { throw new Error(); }
    public void run(TestResult result) { throw new Error(); }
}
