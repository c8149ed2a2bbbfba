package sun.misc;

public final class Unsafe {
    public Object getObject(Object target, long offset) { throw new Error(); }
    public long getLong(Object target, long offset) { throw new Error(); }
    public int getInt(Object target, long offset) { throw new Error(); }
    public short getShort(Object target, long offset) { throw new Error(); }
    public byte getByte(Object target, long offset) { throw new Error(); }
    public void putObject(Object target, long offset, Object value) { throw new Error(); }
    public void putLong(Object target, long offset, long value) { throw new Error(); }
    public void putInt(Object target, long offset, int value) { throw new Error(); }
    public void putShort(Object target, long offset, short value) { throw new Error(); }
    public void putByte(Object target, long offset, byte value) { throw new Error(); }
}
