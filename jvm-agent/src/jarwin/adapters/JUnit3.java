// Runs JUnit 3 tests where the classpath has no JUnit 4 to do it.
// A decorated suite runs whole; the tests of a plain one can be picked.
package jarwin.adapters;

import java.jarwin.Framework;
import java.jarwin.Guard;
import java.jarwin.Recorder;
import java.jarwin.Recorder.Kind;
import java.jarwin.Worker;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import junit.framework.AssertionFailedError;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestListener;
import junit.framework.TestResult;
import junit.framework.TestSuite;

public final class JUnit3 implements Framework {
    public static final Framework INSTANCE = new JUnit3();

    private JUnit3() {}

    @Override
    public boolean accepts(Class<?> type) {
        if (suiteMethod(type) != null) {
            return true;
        }
        for (Method method : TestCase.class.isAssignableFrom(type) ? type.getMethods() : new Method[0]) {
            if (method.getName().startsWith("test") && method.getParameterCount() == 0) {
                return true;
            }
        }
        return false;
    }

    static boolean isPlainTestCase(Class<?> type) {
        return TestCase.class.isAssignableFrom(type) && suiteMethod(type) == null;
    }

    private static Method suiteMethod(Class<?> type) {
        try {
            Method method = type.getMethod("suite");
            boolean usable = Modifier.isStatic(method.getModifiers()) && Test.class.isAssignableFrom(method.getReturnType());
            return usable ? method : null;
        } catch (NoSuchMethodException e) {
            return null;
        }
    }

    @Override
    public void run(Class<?> type, List<String> keys) throws Throwable {
        Method suite = suiteMethod(type);
        Recorder.describeClass(suite == null ? Kind.GROUP : Kind.GENERATED, "");
        Listener listener = new Listener();
        try {
            run(type, suite == null ? new TestSuite(type) : (Test) suite.invoke(null), keys, listener.result);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
        // Set between tests, by a decorator's setUp or tearDown.
        if (listener.failure != null) {
            throw listener.failure;
        }
    }

    private static void run(Class<?> type, Test test, List<String> keys, TestResult result) {
        if (test instanceof TestSuite) {
            TestSuite suite = (TestSuite) test;
            boolean runsOnItsOwn = !type.getName().equals(suite.getName()) && Worker.candidates.contains(suite.getName());
            for (int i = 0; !runsOnItsOwn && i < suite.testCount() && !Guard.stopping; i++) {
                run(type, suite.testAt(i), keys, result);
            }
        } else if (keys.isEmpty() || !(test instanceof TestCase) || keys.contains(key(test))) {
            test.run(result);
        }
    }

    private static String key(Test test) {
        return test.getClass().getName() + "#" + (test instanceof TestCase ? ((TestCase) test).getName() : test);
    }

    private static final class Listener implements TestListener {
        final TestResult result = new TestResult();
        Throwable failure;
        private Throwable earlier;

        Listener() {
            result.addListener(this);
        }

        @Override
        public void startTest(Test test) {
            earlier = failure;
            failure = null;
            Recorder.enter(key(test), key(test), "");
        }

        @Override
        public void addError(Test test, Throwable thrown) {
            failure = thrown;
        }

        @Override
        public void addFailure(Test test, AssertionFailedError thrown) {
            failure = thrown;
        }

        @Override
        public void endTest(Test test) {
            Recorder.leave(key(test), Kind.TEST, false, failure);
            failure = earlier;
            if (Guard.stopping) {
                result.stop();
            }
        }
    }
}
