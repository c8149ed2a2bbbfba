// The agent's end of the two pipes to the coordinator.
// src/jvm/protocol.rs describes the messages.
package java.jarwin;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;

final class Wire {
    private static DataInputStream in;
    private static OutputStream out;
    private static byte[] buffer = new byte[1 << 16];
    private static int length;

    private Wire() {}

    static void open(String requests, String events) throws IOException {
        in = new DataInputStream(new BufferedInputStream(new FileInputStream(requests), 1 << 16));
        out = new FileOutputStream(events);
    }

    /** The next request's tag, or -1 once the coordinator has gone. */
    static int readTag() throws IOException {
        return in.read();
    }

    static boolean readBoolean() throws IOException {
        return in.readBoolean();
    }

    static int readInt() throws IOException {
        return in.readInt();
    }

    static long readLong() throws IOException {
        return in.readLong();
    }

    static String readString() throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    static String[] readStrings() throws IOException {
        String[] strings = new String[in.readInt()];
        for (int i = 0; i < strings.length; i++) {
            strings[i] = readString();
        }
        return strings;
    }

    // Writers hold Recorder's lock for a whole event.

    static void writeByte(int value) {
        if (length == buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * length);
        }
        buffer[length++] = (byte) value;
    }

    /** Seven bits a byte, low bits first, as most numbers are small. */
    static void write(long value) {
        while ((value & ~0x7FL) != 0) {
            writeByte((int) value | 0x80);
            value >>>= 7;
        }
        writeByte((int) value);
    }

    static void write(boolean value) {
        writeByte(value ? 1 : 0);
    }

    static void write(String text) {
        write(text.getBytes(StandardCharsets.UTF_8));
    }

    static void write(byte[] bytes) {
        write(bytes.length);
        if (length + bytes.length > buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * (length + bytes.length));
        }
        System.arraycopy(bytes, 0, buffer, length, bytes.length);
        length += bytes.length;
    }

    static void write(BitSet set) {
        write(set.cardinality());
        for (int i = set.nextSetBit(0); i >= 0; i = set.nextSetBit(i + 1)) {
            write(i);
        }
    }

    static void flush() {
        try {
            out.write(buffer, 0, length);
            length = 0;
        } catch (IOException coordinatorHasGone) {
            Runtime.getRuntime().halt(0);
        }
    }
}
