package dev.fairing.netty;

import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.Objects;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A request body on its way from the event loop, which appends, to the one thread that reads. When the buffer is full
 * the connection stops reading, so the client waits for the resource. The bytes are copied to the heap: a reader that
 * never finishes then pins no network buffer.
 */
final class BodyInput extends InputStream {
    static final int BUFFER_SIZE = 64 * 1024;

    /** How much of a body that nobody wants is read for the sake of keeping its carrier. */
    static final int MAX_DISCARDED = 1024 * 1024;

    private final Carrier carrier;
    private final Runnable sendContinue;
    private final long declaredLength;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();

    private byte[] buffer = {};
    private int start;
    private int end;
    private long received;
    private long discardUntil = -1;
    private boolean complete;
    private volatile boolean full;
    private volatile boolean awaitsContinue;
    private volatile @Nullable RequestBodyException failure;

    // Only the loop touches these.
    private @Nullable Runnable onBuffered;
    private @Nullable Runnable onFull;

    BodyInput(Carrier carrier, RequestHead head, Runnable sendContinue) {
        this.carrier = carrier;
        this.sendContinue = sendContinue;
        this.declaredLength = head.bodyLength;
        this.awaitsContinue = head.expectsContinue;
    }

    /** On the loop. Returns false once too much has been discarded. */
    boolean append(ByteBuf bytes, boolean last) {
        int length = bytes.readableBytes();
        lock.lock();
        try {
            received += length;
            complete = last;
            awaitsContinue = false;
            if (discardUntil >= 0) {
                return last || received <= discardUntil;
            }
            if (buffer.length - end < length) {
                int held = end - start;
                byte[] target = held + length <= buffer.length
                        ? buffer
                        : new byte[Math.max(held + length, Math.min(2 * buffer.length, 2 * BUFFER_SIZE))];
                System.arraycopy(buffer, start, target, 0, held);
                buffer = target;
                start = 0;
                end = held;
            }
            bytes.getBytes(bytes.readerIndex(), buffer, end, length);
            end += length;
            full = end - start >= BUFFER_SIZE;
            changed.signal();
        } finally {
            lock.unlock();
        }
        runWaitingTask();
        return true;
    }

    /** On the loop. */
    void fail(RequestBodyException cause) {
        lock.lock();
        try {
            failure = cause;
            changed.signal();
        } finally {
            lock.unlock();
        }
        runWaitingTask();
    }

    /** On the loop, when the exchange has ended. */
    void discard() {
        lock.lock();
        try {
            discardUntil = received + MAX_DISCARDED;
            full = false;
            changed.signal();
        } finally {
            lock.unlock();
        }
    }

    /** On the loop. Runs the first task once reading cannot wait, or the second if the body does not fit. */
    void whenBuffered(Runnable buffered, Runnable tooLarge) {
        if (declaredLength > BUFFER_SIZE) {
            tooLarge.run();
            return;
        }
        onBuffered = buffered;
        onFull = tooLarge;
        askForBody();
        runWaitingTask();
    }

    private void runWaitingTask() {
        Runnable task = complete || failure != null ? onBuffered : full ? onFull : null;
        if (task != null) {
            onBuffered = null;
            onFull = null;
            task.run();
        }
    }

    boolean isFull() {
        return full;
    }

    /** Whether the client holds the body back until it is asked for it. */
    boolean awaitsContinue() {
        return awaitsContinue;
    }

    /** On the loop. Whether the next request could be reached if the reply started now. */
    boolean leavesConnectionUsable(boolean readingIsOver) {
        return complete
                || (failure == null
                        && !awaitsContinue
                        && (!readingIsOver || declaredLength - received <= MAX_DISCARDED));
    }

    private void askForBody() {
        if (awaitsContinue) {
            awaitsContinue = false;
            carrier.loop.run(sendContinue);
        }
    }

    @Override
    public int read() throws IOException {
        lock.lock();
        try {
            int next = awaitBytes() ? buffer[start] & 0xff : -1;
            consumed(next < 0 ? 0 : 1);
            return next;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, into.length);
        lock.lock();
        try {
            if (length > 0 && !awaitBytes()) {
                return -1;
            }
            int count = Math.min(length, end - start);
            System.arraycopy(buffer, start, into, offset, count);
            consumed(count);
            return count;
        } finally {
            lock.unlock();
        }
    }

    private boolean awaitBytes() throws IOException {
        while (start == end) {
            if (failure != null) {
                throw failure;
            }
            // What arrived after the exchange ended is gone, so the end of the buffer is not that of the body.
            if (discardUntil >= 0 && (!complete || received > discardUntil - MAX_DISCARDED)) {
                throw new IOException("The reply has been sent, and the rest of the request body was discarded");
            }
            if (complete) {
                return false;
            }
            askForBody();
            try {
                changed.await();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("Interrupted while waiting for the request body");
            }
        }
        return true;
    }

    private void consumed(int count) {
        start += count;
        if (full && end - start <= BUFFER_SIZE / 2) {
            full = false;
            carrier.loop.run(carrier::updateReading);
        }
    }

    @Override
    public int available() {
        lock.lock();
        try {
            return end - start;
        } finally {
            lock.unlock();
        }
    }
}
