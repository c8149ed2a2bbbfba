package org.junit;

public @interface Test {
    long timeout();
    Class<? extends Throwable> expected();

    class None extends Throwable {
        private static final long serialVersionUID = 1;
    }
}
