// Questions about annotations that all adapters ask.
// They go by name, so that they hold for every version of a framework.
package jarwin.adapters;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

final class Annotations {
    private Annotations() {}

    /** The class with its superclasses and interfaces. */
    static List<Class<?>> hierarchy(Class<?> type) {
        List<Class<?>> types = new ArrayList<>();
        if (type != null && type != Object.class) {
            types.add(type);
            types.addAll(hierarchy(type.getSuperclass()));
            for (Class<?> implemented : type.getInterfaces()) {
                types.addAll(hierarchy(implemented));
            }
        }
        return types;
    }

    static boolean has(AnnotatedElement element, String... names) {
        for (Annotation annotation : element.getAnnotations()) {
            if (isOneOf(annotation, names)) {
                return true;
            }
        }
        return false;
    }

    static boolean onAnyMethod(Class<?> type, String... names) {
        for (Class<?> owner : hierarchy(type)) {
            for (Method method : owner.getDeclaredMethods()) {
                if (has(method, names)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether it has none but these, and those of the language. */
    static boolean hasOnly(AnnotatedElement element, String... names) {
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            String name = annotation.annotationType().getName();
            if (!isOneOf(annotation, names) && !name.startsWith("java.lang.") && !name.startsWith("kotlin.")) {
                return false;
            }
        }
        return true;
    }

    /** Whether the class, all that it inherits from, and their fields have none but these. */
    static boolean classHasOnly(Class<?> type, String... names) {
        for (Class<?> owner : hierarchy(type)) {
            if (!hasOnly(owner, names)) {
                return false;
            }
            for (AnnotatedElement field : owner.getDeclaredFields()) {
                if (!hasOnly(field)) {
                    return false;
                }
            }
        }
        return true;
    }

    private static boolean isOneOf(Annotation annotation, String... names) {
        for (String name : names) {
            if (annotation.annotationType().getName().equals(name)) {
                return true;
            }
        }
        return false;
    }
}
