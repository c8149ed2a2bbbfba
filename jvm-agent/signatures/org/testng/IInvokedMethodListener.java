package org.testng;

public interface IInvokedMethodListener extends ITestNGListener {
    void beforeInvocation(IInvokedMethod method, ITestResult test);
    void afterInvocation(IInvokedMethod method, ITestResult test);
}
