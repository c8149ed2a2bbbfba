// The layout of an ordinary object, or of a class's statics:
// a list of fields, read and written by their offsets.
package java.jarwin;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import sun.misc.Unsafe;

final class FieldLayout extends Layout {
    private static final Unsafe UNSAFE = unsafe();

    private final long[] referenceOffsets;
    private final long[] primitiveOffsets;
    private final int[] widths;

    FieldLayout(List<Field> fields) {
        super(natureOf(fields));
        long[] references = new long[fields.size()];
        long[] primitives = new long[fields.size()];
        widths = new int[fields.size()];
        int r = 0;
        int p = 0;
        for (Field field : fields) {
            long offset = Host.offset(field, Modifier.isStatic(field.getModifiers()));
            if (!field.getType().isPrimitive()) {
                references[r++] = offset;
            } else {
                widths[p] = widthOf(field.getType());
                primitives[p++] = offset;
            }
        }
        referenceOffsets = Arrays.copyOf(references, r);
        primitiveOffsets = Arrays.copyOf(primitives, p);
    }

    /** The layout of one of the JDK's own fields. */
    static FieldLayout of(Class<?> owner, String name) {
        try {
            return new FieldLayout(Arrays.asList(owner.getDeclaredField(name)));
        } catch (NoSuchFieldException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The first reference field. */
    Object get(Object target) {
        return UNSAFE.getObject(target, referenceOffsets[0]);
    }

    private static Unsafe unsafe() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Nature natureOf(List<Field> fields) {
        for (Field field : fields) {
            if (!Modifier.isFinal(field.getModifiers())) {
                return Nature.MUTABLE;
            }
        }
        return Nature.FIXED;
    }

    private static int widthOf(Class<?> type) {
        if (type == long.class || type == double.class) {
            return 8;
        }
        if (type == int.class || type == float.class) {
            return 4;
        }
        return type == short.class || type == char.class ? 2 : 1;
    }

    @Override
    Object[] references(Object target) {
        if (referenceOffsets.length == 0) {
            return NO_REFERENCES;
        }
        Object[] references = new Object[referenceOffsets.length];
        for (int i = 0; i < references.length; i++) {
            references[i] = UNSAFE.getObject(target, referenceOffsets[i]);
        }
        return references;
    }

    @Override
    Object primitives(Object target) {
        if (primitiveOffsets.length == 0) {
            return null;
        }
        long[] bits = new long[primitiveOffsets.length];
        for (int i = 0; i < bits.length; i++) {
            bits[i] = read(target, i);
        }
        return bits;
    }

    @Override
    boolean samePrimitives(Object target, Object saved) {
        for (int i = 0; i < primitiveOffsets.length; i++) {
            if (((long[]) saved)[i] != read(target, i)) {
                return false;
            }
        }
        return true;
    }

    @Override
    boolean sameReferences(Object target, Object[] saved) {
        for (int i = 0; i < saved.length; i++) {
            if (saved[i] != UNSAFE.getObject(target, referenceOffsets[i])) {
                return false;
            }
        }
        return true;
    }

    @Override
    void restore(Object target, Object[] references, Object primitives) {
        for (int i = 0; i < references.length; i++) {
            UNSAFE.putObject(target, referenceOffsets[i], references[i]);
        }
        for (int i = 0; i < primitiveOffsets.length; i++) {
            write(target, i, ((long[]) primitives)[i]);
        }
    }

    private long read(Object target, int i) {
        switch (widths[i]) {
            case 8:
                return UNSAFE.getLong(target, primitiveOffsets[i]);
            case 4:
                return UNSAFE.getInt(target, primitiveOffsets[i]);
            case 2:
                return UNSAFE.getShort(target, primitiveOffsets[i]);
            default:
                return UNSAFE.getByte(target, primitiveOffsets[i]);
        }
    }

    private void write(Object target, int i, long bits) {
        switch (widths[i]) {
            case 8:
                UNSAFE.putLong(target, primitiveOffsets[i], bits);
                break;
            case 4:
                UNSAFE.putInt(target, primitiveOffsets[i], (int) bits);
                break;
            case 2:
                UNSAFE.putShort(target, primitiveOffsets[i], (short) bits);
                break;
            default:
                UNSAFE.putByte(target, primitiveOffsets[i], (byte) bits);
        }
    }
}
