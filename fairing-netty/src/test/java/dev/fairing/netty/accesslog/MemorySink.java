package dev.fairing.netty.accesslog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Keeps what it is given, like a disk with a set amount of free space. */
final class MemorySink implements LogSink {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private int space = Integer.MAX_VALUE;
    volatile boolean closed;

    synchronized void setSpace(int space) {
        this.space = space;
    }

    @Override
    public synchronized int write(ByteBuffer lines) throws IOException {
        byte[] taken = new byte[Math.min(space, lines.remaining())];
        lines.get(taken);
        bytes.writeBytes(taken);
        space -= taken.length;
        if (lines.hasRemaining()) {
            throw new IOException("No space left on device");
        }
        return taken.length;
    }

    @Override
    public void close() {
        closed = true;
    }

    List<String> lines() {
        return bytes.toString(UTF_8).lines().toList();
    }
}
