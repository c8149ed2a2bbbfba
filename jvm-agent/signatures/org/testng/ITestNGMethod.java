package org.testng;

public interface ITestNGMethod {
    Class<?> getRealClass();
    String getMethodName();
}
