package dev.fairing.core.memory;

import java.nio.ByteBuffer;
import java.util.concurrent.Semaphore;

/**
 * Collects the body of one reply, so that it can be compressed or sent in one go. One thread uses it at a time, and must
 * {@link #release} it.
 *
 * <p>All such buffers together take at most a sixteenth of the heap. A reply that finds no room is sent in pieces instead,
 * so clients that stall cannot fill the heap.
 */
public final class BodyBuffer {
    public static final int MAX_SIZE = 2 << 20;

    private static final int FIRST_SIZE = 64 << 10;
    private static final int MAX_SPARE_SIZE = 512 << 10;
    private static final byte[] EMPTY = {};
    private static final Spares<byte[]> SPARES = new Spares<>(8);
    private static final Semaphore ROOM =
            new Semaphore((int) Math.min(Runtime.getRuntime().maxMemory() / 16, 256 << 20));

    private byte[] array = EMPTY;
    private int size;

    /** Takes all the bytes, or returns false and takes none. */
    public boolean add(ByteBuffer bytes) {
        int count = bytes.remaining();
        if (!makeRoom(count)) {
            return false;
        }
        bytes.get(array, size, count);
        size += count;
        return true;
    }

    /** Returns whether so many more bytes can be added. */
    public boolean makeRoom(int count) {
        if (count <= array.length - size) {
            return true;
        }
        if (count > MAX_SIZE - size) {
            return false;
        }
        int needed = Math.max(FIRST_SIZE, Integer.highestOneBit(size + count - 1) << 1);
        byte[] spare = SPARES.take();
        boolean fits = spare != null && spare.length >= needed;
        int length = spare != null && fits ? spare.length : needed;
        if (!ROOM.tryAcquire(length - array.length)) {
            return false;
        }
        try {
            byte[] larger = spare != null && fits ? spare : new byte[length];
            System.arraycopy(array, 0, larger, 0, size);
            array = larger;
            return true;
        } finally {
            // Gives the room back if the heap was full.
            ROOM.release(length - array.length);
        }
    }

    /** Only the first {@link #size} bytes are this reply's. It must not be used after {@link #release}. */
    public byte[] array() {
        return array;
    }

    public int size() {
        return size;
    }

    /** Empties the buffer. A second call does nothing. */
    public void release() {
        byte[] used = array;
        array = EMPTY;
        size = 0;
        ROOM.release(used.length);
        if (used.length > 0 && used.length <= MAX_SPARE_SIZE) {
            SPARES.keep(used);
        }
    }
}
