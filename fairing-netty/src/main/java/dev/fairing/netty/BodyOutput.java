package dev.fairing.netty;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A streamed reply body, as its one writer sees it: the writer waits while too many bytes are not yet on the socket. */
final class BodyOutput extends OutputStream {
    private static final int PIECE = 32 * 1024;
    private static final int MAX_UNSENT = 4 * PIECE;

    private final Carrier carrier;
    private final ReplyOutput reply;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private long unsent;
    private boolean broken;
    private boolean closed;
    private @Nullable Runnable caughtUp;

    /** Whether a write waits for room. */
    boolean waits = true;

    BodyOutput(Carrier carrier, ReplyOutput reply) {
        this.carrier = carrier;
        this.reply = reply;
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        for (int done = 0; done < length; done += PIECE) {
            byte[] piece = Arrays.copyOfRange(bytes, offset + done, offset + Math.min(length, done + PIECE));
            reserve(piece.length);
            carrier.loop.run(() -> reply.write(piece, sent -> release(piece.length, sent)));
        }
    }

    /** A small piece counts for more than its bytes, as each costs a task, a buffer and a promise. */
    private static int weight(int bytes) {
        return Math.max(bytes, 512);
    }

    /** As on Jetty, only an interrupt that comes during the wait ends it. The resource may have left the flag set. */
    private void reserve(int bytes) throws IOException {
        boolean interrupted = Thread.interrupted();
        lock.lock();
        try {
            while (waits && isBehind() && !Loop.onAnyEventLoop()) {
                changed.await();
            }
            if (broken || closed || !carrier.channel.isActive()) {
                throw new IOException(closed ? "The reply has ended" : "The client is gone");
            }
            unsent += weight(bytes);
        } catch (InterruptedException e) {
            interrupted = true;
            throw new InterruptedIOException("Interrupted while waiting for the client to read");
        } finally {
            lock.unlock();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void release(int bytes, boolean sent) {
        lock.lock();
        try {
            unsent -= weight(bytes);
            broken |= !sent;
            changed.signal();
            if (caughtUp != null && !isBehind()) {
                carrier.loop.workers.execute(caughtUp);
                caughtUp = null;
            }
        } finally {
            lock.unlock();
        }
    }

    private boolean isBehind() {
        return unsent >= MAX_UNSENT && !broken;
    }

    /** Gives the task to the workers once there is room, or the client is gone. */
    void whenCaughtUp(Runnable task) {
        lock.lock();
        try {
            if (isBehind()) {
                caughtUp = task;
            } else {
                carrier.loop.workers.execute(task);
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            carrier.loop.run(reply::end);
        }
    }
}
