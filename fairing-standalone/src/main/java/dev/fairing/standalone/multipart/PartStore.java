package dev.fairing.standalone.multipart;

import static java.util.Objects.requireNonNull;

import dev.fairing.standalone.request.RequestState;
import dev.fairing.standalone.request.Spool;
import jakarta.ws.rs.ClientErrorException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The content of all parts of one request, end to end: the first bytes in memory, and the rest in one temporary file.
 * One thread fills it, and then any may read.
 */
final class PartStore {
    /** No less than the largest body that an event loop serves, so that a loop never waits for a disk. */
    private static final int IN_MEMORY = 64 * 1024;

    private final RequestState request;
    private final Spool spool;
    private final AtomicLong buffered = new AtomicLong();
    private byte[] memory = new byte[0];
    private @Nullable FileChannel file;
    private long size;

    PartStore(RequestState request) {
        this.request = request;
        this.spool = request.spool();
    }

    long size() {
        return size;
    }

    /** Counts a part that is about to be read into memory. All parts together have the limit of one body. */
    void countBuffered(long bytes) {
        long limit = request.settings().limits().maxBuffered();
        if (buffered.addAndGet(bytes) > limit) {
            buffered.addAndGet(-bytes);
            throw new ClientErrorException(
                    "The parts that are read into memory are larger than the limit of " + limit + " bytes", 413);
        }
    }

    void append(ByteBuffer bytes) throws IOException {
        int length = bytes.remaining();
        int kept = (int) Math.max(0, Math.min(length, IN_MEMORY - size));
        if (kept > 0) {
            if (size + kept > memory.length) {
                memory = Arrays.copyOf(memory, (int) Math.min(IN_MEMORY, 2 * (size + kept)));
            }
            bytes.get(memory, (int) size, kept);
        }
        while (bytes.hasRemaining()) {
            if (file == null) {
                file = spool.open();
            }
            file.write(bytes);
        }
        size += length;
    }

    InputStream read(long from, long to) {
        return new InputStream() {
            private long at = from;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                Objects.checkFromIndexSize(offset, length, bytes.length);
                if (length == 0 || at == to) {
                    return length == 0 ? 0 : -1;
                }
                int count = readAt(at, bytes, offset, (int) Math.min(length, to - at));
                at += count;
                return count;
            }

            @Override
            public int available() {
                return (int) Math.min(Integer.MAX_VALUE, to - at);
            }
        };
    }

    private int readAt(long at, byte[] bytes, int offset, int length) throws IOException {
        if (at < IN_MEMORY) {
            int count = (int) Math.min(length, IN_MEMORY - at);
            System.arraycopy(memory, (int) at, bytes, offset, count);
            return count;
        }
        if (!requireNonNull(file).isOpen()) {
            throw new IOException("The request has ended, so its parts are no longer kept");
        }
        // A channel reads through a direct buffer as large as the request, and its thread keeps that buffer.
        int count = file.read(ByteBuffer.wrap(bytes, offset, Math.min(length, IN_MEMORY)), at - IN_MEMORY);
        if (count < 0) {
            throw new EOFException("The temporary file of a multipart body was cut short");
        }
        return count;
    }
}
