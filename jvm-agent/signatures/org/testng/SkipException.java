package org.testng;

public class SkipException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public SkipException(String message) { throw new Error(); }
}
