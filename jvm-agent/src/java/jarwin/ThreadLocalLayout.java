// The state of a ThreadLocal is its value on the current thread.
// That is read from the thread's table, since get() could run the user's initialValue().
package java.jarwin;

import java.lang.ref.Reference;

final class ThreadLocalLayout extends Layout {
    private final FieldLayout map = FieldLayout.of(Thread.class, "threadLocals");
    private FieldLayout table;
    private FieldLayout value;

    ThreadLocalLayout() {
        super(Nature.MUTABLE);
        hidesState = true;
    }

    private Object valueOf(Object local) {
        Object locals = local instanceof InheritableThreadLocal
                ? FieldLayout.of(Thread.class, "inheritableThreadLocals").get(Thread.currentThread())
                : map.get(Thread.currentThread());
        if (locals == null) {
            return null;
        }
        table = table == null ? FieldLayout.of(locals.getClass(), "table") : table;
        for (Object entry : (Object[]) table.get(locals)) {
            if (entry != null && ((Reference<?>) entry).get() == local) {
                value = value == null ? FieldLayout.of(entry.getClass(), "value") : value;
                return value.get(entry);
            }
        }
        return null;
    }

    @Override
    Object[] references(Object target) {
        return new Object[] {valueOf(target)};
    }

    @Override
    boolean sameReferences(Object target, Object[] saved) {
        return valueOf(target) == saved[0];
    }

    @Override
    @SuppressWarnings("unchecked")
    void restore(Object target, Object[] references, Object primitives) {
        if (references[0] == null) {
            ((ThreadLocal<?>) target).remove();
        } else {
            ((ThreadLocal<Object>) target).set(references[0]);
        }
    }
}
