package dev.fairing.netty.request;

import dev.fairing.core.exchange.ResponseHead;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Deque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A streamed reply body, as its one writer sees it. The writer may be somewhat ahead of the socket. Past that, {@link
 * #write} waits for the client and {@link #offer} takes nothing.
 *
 * <p>All streams of an event loop share the room for being ahead. When that is used up, each stream has one piece on its
 * way at a time. While much is held for clients that have stalled, those pieces are small.
 */
public final class BodyOutput extends OutputStream {
    private static final int PIECE = 32 * 1024;
    private static final int SMALL_PIECE = 8 * 1024;
    private static final int MAX_UNSENT = 4 * PIECE;
    private static final int MAX_UNSENT_ON_LOOP = 2 * 1024 * 1024;
    private static final int MAX_STALLED_ON_LOOP = MAX_UNSENT_ON_LOOP / 2;

    private static final Deque<byte[]> SPARES = new LinkedBlockingDeque<>(32);

    private final Carrier carrier;
    private final ReplyOutput reply;
    private final AtomicLong unsentOnLoop;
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
        this.unsentOnLoop = carrier.loop.unsent;
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        write(ByteBuffer.wrap(bytes, offset, length));
    }

    /** Takes all the bytes. It waits for the client, except on an event loop. */
    public void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            if (waits && !Loop.onAnyEventLoop()) {
                awaitRoom();
            }
            sendPiece(bytes);
        }
    }

    /** Takes as many of the bytes as there is room for, and returns whether that was all. It never waits. */
    public boolean offer(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining() && !isBehind()) {
            sendPiece(bytes);
        }
        return !bytes.hasRemaining();
    }

    private void sendPiece(ByteBuffer bytes) throws IOException {
        int count =
                Math.min(bytes.remaining(), carrier.loop.stalled.get() >= MAX_STALLED_ON_LOOP ? SMALL_PIECE : PIECE);
        // A small piece counts for more than its bytes, as each costs a task, a buffer and a promise.
        int weight = Math.max(count, 512);
        lock.lock();
        try {
            if (broken || closed || !carrier.channel.isActive()) {
                throw new IOException(closed ? "The reply has ended" : "The client is gone");
            }
            unsent += weight;
        } finally {
            lock.unlock();
        }
        unsentOnLoop.addAndGet(weight);
        byte[] piece = arrayFor(count);
        bytes.get(piece, 0, count);
        carrier.loop.later(() -> giveToSocket(piece, count, weight));
    }

    /** On the loop. What the socket does not take at once counts as stalled until it has gone. */
    private void giveToSocket(byte[] piece, int count, int weight) {
        carrier.loop.stalled.addAndGet(weight);
        reply.write(count, () -> reply.writePiece(piece, count), sent -> pieceEnded(weight, sent));
        if (piece.length == PIECE) {
            SPARES.offerFirst(piece);
        }
    }

    /** Large pieces use their arrays again. Otherwise a long download would make as much garbage as it has bytes. */
    private static byte[] arrayFor(int count) {
        if (count < SMALL_PIECE / 2) {
            return new byte[count];
        }
        byte[] spare = SPARES.pollFirst();
        return spare == null ? new byte[PIECE] : spare;
    }

    /** As on Jetty, only an interrupt that comes during the wait ends it. The resource may have left the flag set. */
    private void awaitRoom() throws InterruptedIOException {
        boolean interrupted = Thread.interrupted();
        lock.lock();
        try {
            while (isBehind()) {
                changed.await();
            }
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

    private void pieceEnded(int weight, boolean sent) {
        unsentOnLoop.addAndGet(-weight);
        carrier.loop.stalled.addAndGet(-weight);
        Runnable waiting = null;
        lock.lock();
        try {
            unsent -= weight;
            broken |= !sent;
            changed.signal();
            if (!isBehind()) {
                waiting = caughtUp;
                caughtUp = null;
            }
        } finally {
            lock.unlock();
        }
        if (waiting != null) {
            carrier.loop.later(waiting);
        }
    }

    private boolean isBehind() {
        lock.lock();
        try {
            return !broken && unsent >= (isLoopBehind() ? 1 : MAX_UNSENT);
        } finally {
            lock.unlock();
        }
    }

    private boolean isLoopBehind() {
        return unsentOnLoop.get() >= MAX_UNSENT_ON_LOOP;
    }

    /** Runs the task on the event loop once there is room, or the client is gone. One task at a time. */
    public void whenCaughtUp(Runnable task) {
        lock.lock();
        try {
            if (isBehind()) {
                caughtUp = task;
                return;
            }
        } finally {
            lock.unlock();
        }
        carrier.loop.later(task);
    }

    @Override
    public void close() {
        close(ReplyOutput.NO_FIELDS);
    }

    /** Ends the reply with the headers of this head as its trailers. On HTTP/1.1 only a chunked reply can have any. */
    public void close(ResponseHead trailers) {
        if (!closed) {
            closed = true;
            carrier.loop.later(() -> reply.end(trailers));
        }
    }
}
