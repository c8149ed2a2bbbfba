// What only JNI can do, as it is bound by neither modules nor reflection filters.
// The embedding process provides these; under the java launcher they are never called.
package java.jarwin;

import java.lang.reflect.Field;

final class Host {
    private Host() {}

    /** Unlike sun.misc.Unsafe, this also answers for records and lambdas. */
    static native long offset(Field field, boolean isStatic);

    static native void setSystemClassLoader(ClassLoader loader);
}
