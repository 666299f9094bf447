package dev.fairing.standalone.events;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.Exchange;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The events on their way to one client, which are written in the order in which they were added.
 *
 * <p>The monitor guards the state and is never held while waiting. Only the holder of {@code writing} touches the
 * stream or ends the exchange. Stages are completed with neither held, since they run the application's code.
 */
final class EventQueue {
    private static final long MAX_QUEUED_BYTES = 4 << 20;

    /** What the pump hands to the transport before it looks whether the client keeps up. */
    private static final long BATCH_BYTES = 64 << 10;

    /** What an event costs beside its bytes. */
    private static final int OVERHEAD = 64;

    @SuppressWarnings("ArrayRecordComponent")
    private record Pending(byte[] bytes, CompletableFuture<Void> written) {}

    private record Wire(OutputStream out, Closeable end) {}

    /** Completes when no more events are taken: normally if closed, and otherwise with the cause. */
    final CompletableFuture<Void> closure = new CompletableFuture<>();

    private final Exchange exchange;
    private final ReentrantLock writing = new ReentrantLock();
    private final Queue<Pending> waiting = new ArrayDeque<>(0);
    private long queuedBytes;
    private @Nullable Wire wire;
    private boolean pumping;
    private boolean closed;
    private boolean ended;
    private volatile @Nullable Throwable failure;

    EventQueue(Exchange exchange) {
        this.exchange = exchange;
    }

    /** The head has gone out. */
    synchronized void open(OutputStream out, Closeable end) {
        wire = new Wire(out, end);
        wakePump();
    }

    synchronized boolean isOpen() {
        return wire != null;
    }

    synchronized boolean isClosed() {
        return closed;
    }

    boolean hasFailed() {
        return failure != null;
    }

    /**
     * Adds an event.
     *
     * @param mayWait whether the caller writes it, and so is slowed to the client's pace. Otherwise a worker does, and
     *     a client that is too far behind is cut off
     */
    CompletableFuture<Void> add(byte[] event, boolean mayWait) {
        Pending pending = new Pending(event, new CompletableFuture<>());
        boolean writeNow;
        boolean full;
        synchronized (this) {
            if (closed) {
                return CompletableFuture.failedFuture(
                        Objects.requireNonNullElseGet(failure, () -> new IOException("The event stream is closed")));
            }
            writeNow = mayWait && wire != null;
            full = !writeNow && queuedBytes >= MAX_QUEUED_BYTES;
            waiting.add(pending);
            queuedBytes += event.length + OVERHEAD;
            if (!writeNow && !full) {
                wakePump();
            }
        }
        if (full) {
            fail(new IOException("The client is more than " + MAX_QUEUED_BYTES + " bytes of events behind"));
        } else if (writeNow) {
            write(true);
        }
        return pending.written;
    }

    /** Ends the stream once what was added is written. */
    void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            wakePump();
        }
        closure.complete(null);
    }

    /** Drops what is not yet written, and cuts the stream off. */
    void fail(Throwable cause) {
        List<Pending> dropped;
        synchronized (this) {
            if (failure == null) {
                failure = cause;
            }
            closed = true;
            dropped = take(Long.MAX_VALUE);
            // Not by the pump, which may be waiting for this very client.
            if (hasWork()) {
                exchange.resume(() -> write(false));
            }
        }
        Runnable tell = () -> {
            closure.completeExceptionally(cause);
            dropped.forEach(pending -> pending.written.completeExceptionally(cause));
        };
        if (exchange.mayBlock()) {
            tell.run();
        } else {
            exchange.resume(tell);
        }
    }

    private synchronized List<Pending> take(long bytes) {
        List<Pending> taken = new ArrayList<>();
        for (long room = bytes; room > 0 && !waiting.isEmpty(); ) {
            room -= waiting.element().bytes.length + OVERHEAD;
            taken.add(waiting.remove());
        }
        return taken;
    }

    private synchronized boolean hasWork() {
        return wire != null && !ended && (closed || !waiting.isEmpty());
    }

    private synchronized void wakePump() {
        if (!pumping && hasWork()) {
            pumping = true;
            exchange.whenCaughtUp(this::pump);
        }
    }

    /** One batch a turn, and never waiting, so that neither a busy stream nor a stalled one keeps a worker. */
    private void pump() {
        try {
            write(false);
        } finally {
            synchronized (this) {
                pumping = false;
                wakePump();
            }
        }
    }

    private void write(boolean mayWait) {
        List<Pending> batch;
        Throwable fault;
        writing.lock();
        try {
            Wire open;
            boolean last;
            synchronized (this) {
                if (!hasWork()) {
                    return;
                }
                open = requireNonNull(wire);
                batch = take(mayWait ? Long.MAX_VALUE : BATCH_BYTES);
                last = closed && waiting.isEmpty();
            }
            exchange.waitForClient(mayWait);
            fault = transmit(batch, last, open);
            synchronized (this) {
                ended = last || fault != null;
                batch.forEach(pending -> queuedBytes -= pending.bytes.length + OVERHEAD);
            }
            if (fault != null) {
                exchange.abort();
            }
        } finally {
            writing.unlock();
        }
        if (fault == null) {
            batch.forEach(pending -> pending.written.complete(null));
        } else {
            fail(fault);
            batch.forEach(pending -> pending.written.completeExceptionally(fault));
        }
    }

    /** Returns what has broken the stream, if anything has. */
    private @Nullable Throwable transmit(List<Pending> batch, boolean last, Wire open) {
        try {
            for (int i = 0; i < batch.size() && failure == null; i++) {
                open.out.write(batch.get(i).bytes);
            }
            if (failure != null) {
                return failure;
            }
            open.out.flush();
            if (last) {
                open.out.close();
                open.end.close();
            }
            return null;
        } catch (IOException | RuntimeException e) {
            return e;
        }
    }
}
