package dev.fairing.netty.request;

import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A request body on its way from the event loop, which appends, to the one thread that reads. When the buffer is full
 * the connection stops reading, so the client waits for the resource. The bytes are copied to the heap: a reader that
 * never finishes then pins no network buffer.
 *
 * <p>The body is read ahead of its resource only if the {@link QueueMemory} has room for that.
 */
public final class BodyInput extends InputStream {
    public static final int BUFFER_SIZE = 64 * 1024;

    /** How much of a body that nobody wants is read for the sake of keeping its carrier. */
    static final int MAX_DISCARDED = 1024 * 1024;

    /** The buffer of a body for which no room was reserved, once its resource reads it. */
    private static final int SMALL_BUFFER_SIZE = 8 * 1024;

    private static final byte[] EMPTY = {};

    private final Carrier carrier;
    private final Runnable outOfMemory;
    private final Runnable sendContinue;
    private final long declaredLength;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();

    private byte[] buffer = EMPTY;

    /** With this many bytes in the buffer, the connection stops reading. It is 0 while nothing is wanted. */
    private int fullSize;

    /** What this body is counted for in the {@link QueueMemory}. */
    private long counted;

    private int start;
    private int end;
    private long received;
    private long discardUntil = -1;
    private boolean complete;
    private volatile boolean full;
    private volatile boolean awaitsContinue;
    private volatile @Nullable RequestBodyException failure;

    /** Set before the body's last bytes are appended. */
    public volatile List<Map.Entry<String, String>> trailers = List.of();

    // Only the loop touches these.
    private @Nullable Runnable onReady;
    private @Nullable Runnable onBuffered;
    private @Nullable Runnable onFull;

    /** @param outOfMemory runs on the loop if bytes have come that nobody has asked for, and there is no room for them */
    BodyInput(Carrier carrier, RequestHead head, Runnable sendContinue, Runnable outOfMemory) {
        this.outOfMemory = outOfMemory;
        this.carrier = carrier;
        this.sendContinue = sendContinue;
        this.declaredLength = head.bodyLength;
        this.awaitsContinue = head.expectsContinue;
        int unasked = carrier.unaskedBytes(declaredLength);
        long wanted = (long) largestBuffer() + (declaredLength >= 0 && declaredLength <= BUFFER_SIZE ? 0 : unasked);
        if (carrier.loop.memory.reserve(wanted)) {
            counted = wanted;
            fullSize = BUFFER_SIZE;
        } else {
            count(unasked);
            full = true;
        }
    }

    /** A read can bring a buffer's worth to one that is nearly full. */
    private int largestBuffer() {
        return (int) Math.min(declaredLength < 0 ? Long.MAX_VALUE : declaredLength, 2 * BUFFER_SIZE);
    }

    private void count(long bytes) {
        if (bytes != counted) {
            carrier.loop.memory.add(bytes - counted);
            counted = bytes;
        }
    }

    /** On the loop. Returns false once too much has been discarded. */
    boolean append(ByteBuf bytes, boolean last) {
        int length = bytes.readableBytes();
        boolean kept;
        lock.lock();
        try {
            received += length;
            complete = last;
            awaitsContinue = false;
            if (discardUntil >= 0) {
                return last || received <= discardUntil;
            }
            kept = makeRoom(length);
            if (kept) {
                bytes.getBytes(bytes.readerIndex(), buffer, end, length);
                end += length;
                full = end - start >= fullSize;
                changed.signal();
            } else {
                complete = false;
                discard();
                complete = last;
                failure = new RequestBodyException(503, NettyExchange.OVERLOADED);
            }
        } finally {
            lock.unlock();
        }
        if (kept) {
            runWaitingTask();
        } else {
            outOfMemory.run();
        }
        return true;
    }

    /** Bytes come unasked with the head, and when a client closes its side, after which the system gives all it has. */
    private boolean makeRoom(int length) {
        if (buffer.length - end >= length) {
            return true;
        }
        int held = end - start;
        int size = held + length <= buffer.length
                ? buffer.length
                : Math.max(held + length, Math.min(2 * buffer.length, largestBuffer()));
        if (full && size > counted) {
            if (carrier.loop.memory.isFull()) {
                return false;
            }
            count(size);
        }
        byte[] target = size == buffer.length ? buffer : new byte[size];
        System.arraycopy(buffer, start, target, 0, held);
        buffer = target;
        start = 0;
        end = held;
        return true;
    }

    /** On the loop. */
    public void fail(RequestBodyException cause) {
        lock.lock();
        try {
            failure = cause;
            changed.signal();
        } finally {
            lock.unlock();
        }
        runWaitingTask();
    }

    /** On the loop, when the request is over. Only a body that has arrived whole can still be read. */
    void discard() {
        lock.lock();
        try {
            if (discardUntil >= 0) {
                return;
            }
            discardUntil = received + MAX_DISCARDED;
            count(0);
            if (!complete) {
                freeBuffer();
            }
            full = false;
            changed.signal();
        } finally {
            lock.unlock();
        }
        // A reader that waits must learn of it.
        if (onReady != null) {
            runWaitingTask();
        }
    }

    /** On the loop. Runs the first task once reading cannot wait, or the second if the body does not fit. */
    void whenBuffered(Runnable buffered, Runnable tooLarge) {
        if (declaredLength > BUFFER_SIZE || full) {
            tooLarge.run();
            return;
        }
        onBuffered = buffered;
        onFull = tooLarge;
        askForBody();
        runWaitingTask();
    }

    /** On the loop. Runs the task there once {@link #isReady}. */
    void whenReady(Runnable task) {
        onReady = task;
        if (!isReady()) {
            askForBody();
        }
        runWaitingTask();
    }

    /** Whether a read would return or throw without waiting. */
    boolean isReady() {
        lock.lock();
        try {
            startReading();
            return start < end || complete || failure != null || discardUntil >= 0;
        } finally {
            lock.unlock();
        }
    }

    private void runWaitingTask() {
        Runnable reader = onReady;
        if (reader != null && isReady()) {
            onReady = null;
            reader.run();
        }
        Runnable task = complete || failure != null ? onBuffered : full ? onFull : null;
        if (task != null) {
            onBuffered = null;
            onFull = null;
            task.run();
        }
    }

    public boolean isFull() {
        return full;
    }

    /** Whether the client holds the body back until it is asked for it. */
    boolean awaitsContinue() {
        return awaitsContinue;
    }

    /** On the loop. Whether the next request could be reached if the reply started now. */
    public boolean leavesConnectionUsable(boolean readingIsOver) {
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

    private void startReading() {
        if (fullSize == 0) {
            // The request no longer waits for a thread, and the limit on connections bounds such buffers.
            fullSize = SMALL_BUFFER_SIZE;
            count(0);
            consumed(0);
        }
    }

    private boolean awaitBytes() throws IOException {
        startReading();
        while (start == end) {
            if (failure != null) {
                throw failure;
            }
            // What arrived after the request was over is gone, so the end of the buffer is not that of the body.
            if (discardUntil >= 0 && (!complete || received > discardUntil - MAX_DISCARDED)) {
                throw new IOException("The request is over, and the rest of its body was discarded");
            }
            if (complete) {
                return false;
            }
            askForBody();
            awaitChange();
        }
        return true;
    }

    /** Only an interrupt that comes during the wait ends it. The resource may have left the flag set. */
    @SuppressWarnings("WaitNotInLoop") // Its caller has the loop.
    private void awaitChange() throws InterruptedIOException {
        boolean interrupted = Thread.interrupted();
        try {
            changed.await();
        } catch (InterruptedException e) {
            interrupted = true;
            throw new InterruptedIOException("Interrupted while waiting for the request body");
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void consumed(int count) {
        start += count;
        if (full && end - start <= fullSize / 2) {
            full = false;
            carrier.loop.run(carrier::updateReading);
        }
        if (complete && start == end) {
            // The request may go on for long, as a suspended one does.
            freeBuffer();
            count(0);
        }
    }

    private void freeBuffer() {
        buffer = EMPTY;
        start = 0;
        end = 0;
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
