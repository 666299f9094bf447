package dev.fairing.netty.accesslog;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** A reusable run of bytes that text and numbers are formatted straight into. For one thread at a time. */
public final class LineBuffer {
    private static final byte[] HEX = {'0', '1', '2', '3', '4', '5', '6', '7', '8', '9', 'a', 'b', 'c', 'd', 'e', 'f'};

    private final byte[] usual;
    private byte[] bytes;
    private int size;

    public LineBuffer(int capacity) {
        usual = new byte[capacity];
        bytes = usual;
    }

    public int size() {
        return size;
    }

    public ByteBuffer view(int from, int to) {
        return ByteBuffer.wrap(bytes, from, to - from);
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    /** Empties the buffer and gives back whatever a long line made it grow by. */
    void clear() {
        size = 0;
        bytes = usual;
    }

    public void put(char ascii) {
        reserve(1);
        bytes[size++] = (byte) ascii;
    }

    public void put(byte[] literal) {
        reserve(literal.length);
        System.arraycopy(literal, 0, bytes, size, literal.length);
        size += literal.length;
    }

    /** Appends a count in decimal. A negative one is unknown, and is written as a dash. */
    public void putCount(long count) {
        if (count < 0) {
            put('-');
            return;
        }
        int digits = 1;
        for (long rest = count; rest >= 10; rest /= 10) {
            digits++;
        }
        reserve(digits);
        long rest = count;
        for (int at = size + digits - 1; at >= size; at--) {
            bytes[at] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        size += digits;
    }

    /** Appends a text between double quotes, if it is printable ASCII with no quote or backslash. Returns whether it has. */
    public boolean putQuotedIfPlain(String text) {
        int length = text.length();
        reserve(length + 2);
        byte[] out = bytes;
        int start = size + 1;
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            if (!Escaping.QUOTED_BYTES.passes(c)) {
                return false;
            }
            out[start + i] = (byte) c;
        }
        out[size] = '"';
        out[start + length] = '"';
        size += length + 2;
        return true;
    }

    /** Appends part of a text as printable ASCII in which no quote is bare. */
    void putEscaped(String text, int from, int to, Escaping escaping) {
        reserve(to - from);
        byte[] out = bytes;
        int shift = size - from;
        int next = from;
        for (; next < to; next++) {
            char c = text.charAt(next);
            if (!escaping.passes(c)) {
                break;
            }
            out[shift + next] = (byte) c;
        }
        size = shift + next;
        while (next < to) {
            int codePoint = text.codePointAt(next);
            putCodePoint(codePoint, escaping);
            next += Character.charCount(codePoint);
        }
    }

    /** Pads all that was appended since {@code start} with spaces: on the left, or for a negative width the right. */
    void pad(int start, int width) {
        int length = size - start;
        int missing = Math.abs(width) - length;
        if (missing <= 0) {
            return;
        }
        reserve(missing);
        int gap = size;
        if (width > 0) {
            System.arraycopy(bytes, start, bytes, start + missing, length);
            gap = start;
        }
        Arrays.fill(bytes, gap, gap + missing, (byte) ' ');
        size += missing;
    }

    private void putCodePoint(int c, Escaping escaping) {
        if (escaping.passes(c)) {
            put((char) c);
        } else if (c == '"' || c == '\\') {
            put('\\');
            put((char) c);
        } else if (escaping.isOneByte(c)) {
            putHex(c);
        } else {
            // UTF-8: a lead byte that says how many follow, then six bits in each of those.
            int following = c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
            putHex((0xff80 >> following) | (c >> (6 * following)));
            for (int i = following - 1; i >= 0; i--) {
                putHex(0x80 | ((c >> (6 * i)) & 0x3f));
            }
        }
    }

    private void putHex(int octet) {
        reserve(4);
        bytes[size++] = '\\';
        bytes[size++] = 'x';
        bytes[size++] = HEX[(octet >> 4) & 0xf];
        bytes[size++] = HEX[octet & 0xf];
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.addExact(size + size / 2, more));
        }
    }
}
