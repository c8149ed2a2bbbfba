package junit.framework;

public abstract class TestCase implements Test {
    public String getName() { throw new Error(); }
}
