package org.testng;

public interface IConfigurationListener extends ITestNGListener {
    void onConfigurationSuccess(ITestResult configuration);
    void onConfigurationFailure(ITestResult configuration);
    void onConfigurationSkip(ITestResult configuration);
}
