// What the agent knows of one Jupiter test class:
// whether its tests can run apart, and which of them are plain enough to run without Jupiter.
package jarwin.adapters;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.jarwin.Direct;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;

final class Jupiter {
    private static final String API = "org.junit.jupiter.api.";
    private static final String[] LIFECYCLE = {"BeforeAll", "BeforeEach", "AfterEach", "AfterAll"};

    /** Annotations that leave a test plain. Any other may bring in an extension. */
    private static final String[] PLAIN = {
        API + "Test", API + "BeforeAll", API + "BeforeEach", API + "AfterEach", API + "AfterAll",
        API + "DisplayName", API + "DisplayNameGeneration", API + "Tag", API + "Tags"
    };

    private static final String[] ASSUMPTIONS = {
        "org.opentest4j.TestAbortedException", "org.junit.internal.AssumptionViolatedException"
    };

    private static final Properties SETTINGS = settings();

    private final Class<?> type;
    private final String recipe;

    Jupiter(Class<?> type) {
        this.type = type;
        recipe = isPlainlyConfigured() && Annotations.classHasOnly(type, PLAIN) ? writeRecipe() : "";
    }

    private static Properties settings() {
        Properties settings = new Properties();
        try (InputStream in = ClassLoader.getSystemResourceAsStream("junit-platform.properties")) {
            if (in != null) {
                settings.load(in);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        settings.putAll(System.getProperties());
        return settings;
    }

    private static boolean isPlainlyConfigured() {
        for (String key : SETTINGS.stringPropertyNames()) {
            if (key.startsWith("junit.jupiter.") && !key.contains(".parallel.") && !key.contains(".displayname.")) {
                return false;
            }
        }
        String services = "META-INF/services/org.junit.platform.launcher.";
        return ClassLoader.getSystemResource(services + "LauncherSessionListener") == null
                && ClassLoader.getSystemResource(services + "LauncherInterceptor") == null;
    }

    /** Not if they are ordered, or share one instance. */
    static boolean hasIndependentTests(Class<?> type) {
        for (Class<?> owner : Annotations.hierarchy(type)) {
            for (Annotation annotation : owner.getAnnotations()) {
                String[] binding = {API + "TestMethodOrder", API + "TestClassOrder", API + "TestInstance"};
                if (Annotations.has(owner, binding) || Annotations.has(annotation.annotationType(), binding)) {
                    return false;
                }
            }
        }
        return !SETTINGS.containsKey("junit.jupiter.testmethod.order.default")
                && !SETTINGS.getProperty("junit.jupiter.testinstance.lifecycle.default", "").trim().equalsIgnoreCase("per_class");
    }

    String classRecipe() {
        return recipe;
    }

    private String writeRecipe() {
        Constructor<?>[] constructors = type.getDeclaredConstructors();
        if (constructors.length != 1 || constructors[0].getParameterCount() != 0) {
            return "";
        }
        List<List<Method>> lifecycle = new ArrayList<>();
        for (String name : LIFECYCLE) {
            HierarchyTraversalMode order =
                    name.startsWith("Before") ? HierarchyTraversalMode.TOP_DOWN : HierarchyTraversalMode.BOTTOM_UP;
            List<Method> methods = AnnotationSupport.findAnnotatedMethods(type, annotation(name), order);
            for (Method method : methods) {
                if (method.getParameterCount() != 0 || !Annotations.hasOnly(method, PLAIN)) {
                    return "";
                }
            }
            lifecycle.add(methods);
        }
        return Direct.classRecipe(ASSUMPTIONS, lifecycle);
    }

    private Class<? extends Annotation> annotation(String name) {
        try {
            return Class.forName(API + name, false, type.getClassLoader()).asSubclass(Annotation.class);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    String testRecipe(String name, String uniqueId) {
        if (recipe.isEmpty() || !uniqueId.endsWith("()]") || uniqueId.contains("#")) {
            return "";
        }
        for (Class<?> owner : Annotations.hierarchy(type)) {
            try {
                Method method = owner.getDeclaredMethod(name);
                return Annotations.hasOnly(method, PLAIN) ? Direct.testRecipe(method, null) : "";
            } catch (NoSuchMethodException inherited) {
                continue;
            }
        }
        return "";
    }
}
