package dev.fairing.dropwizard.logging;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.OutputStreamAppender;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.AbstractQueue;
import java.util.Collection;
import java.util.Iterator;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Stands in front of the queue of one of Logback's asynchronous appenders. That appender's thread wakes for each line, and
 * flushes each. Here it rests after it has written, and then takes all the lines that have come, and flushes once.
 *
 * <p>A line that follows a quiet time is written at once. So is a warning or an error, with all the lines before it.
 */
final class BatchingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E> {
    private static final long REST_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int CONSOLE_BUFFER = 32 * 1024;

    private final BlockingQueue<E> queue;
    private final OutputStreamAppender<E> destination;
    private final boolean flushesEachLine;

    /** How many lines end a rest. */
    private final int batchSize;

    private volatile boolean batching;
    private volatile boolean urgent;
    private volatile @Nullable Thread resting;

    /** Whether the destination has been told not to flush. Only the appender's thread touches it. */
    private boolean buffering;

    BatchingQueue(BlockingQueue<E> queue, int capacity, OutputStreamAppender<E> destination) {
        this.queue = queue;
        this.batchSize = capacity / 8;
        this.destination = destination;
        this.flushesEachLine = destination.isImmediateFlush();
    }

    /** While it is off, each line is written as Logback would write it. */
    void batch(boolean on) {
        batching = on;
        LockSupport.unpark(resting);
    }

    /** The appender's thread calls this when it has written all that it took. */
    @Override
    public E take() throws InterruptedException {
        boolean on = batching;
        if (flushesEachLine) {
            flush(on);
        }
        if (on) {
            rest();
        }
        urgent = false;
        return queue.take();
    }

    private void flush(boolean bufferFromNow) {
        OutputStream out = destination.getOutputStream();
        if (bufferFromNow
                && destination instanceof ConsoleAppender
                && out != null
                && !(out instanceof BufferedOutputStream)) {
            destination.setOutputStream(new BufferedOutputStream(out, CONSOLE_BUFFER));
        }
        try {
            if (buffering && out != null) {
                out.flush();
            }
        } catch (IOException e) {
            destination.addError("IO failure in appender", e);
        }
        buffering = bufferFromNow;
        destination.setImmediateFlush(!bufferFromNow);
    }

    private void rest() {
        long end = System.nanoTime() + REST_NANOS;
        Thread self = Thread.currentThread();
        resting = self;
        for (long left = REST_NANOS;
                left > 0 && batching && !isDue() && !self.isInterrupted();
                left = end - System.nanoTime()) {
            LockSupport.parkNanos(this, left);
        }
        resting = null;
    }

    private boolean isDue() {
        return urgent || queue.size() >= batchSize;
    }

    @Override
    public void put(E line) throws InterruptedException {
        queue.put(line);
        if (line instanceof ILoggingEvent event && event.getLevel().isGreaterOrEqual(Level.WARN)) {
            urgent = true;
        }
        Thread writer = resting;
        if (writer != null && isDue()) {
            LockSupport.unpark(writer);
        }
    }

    /** Logback drops minor lines when this is low. Those that wait only because of a rest must not count. */
    @Override
    public int remainingCapacity() {
        return queue.remainingCapacity() + (resting == null ? 0 : Math.min(batchSize, queue.size()));
    }

    @Override
    public boolean offer(E line) {
        return queue.offer(line);
    }

    @Override
    public boolean offer(E line, long timeout, TimeUnit unit) throws InterruptedException {
        return queue.offer(line, timeout, unit);
    }

    @Override
    public @Nullable E poll() {
        return queue.poll();
    }

    @Override
    public @Nullable E poll(long timeout, TimeUnit unit) throws InterruptedException {
        return queue.poll(timeout, unit);
    }

    @Override
    public @Nullable E peek() {
        return queue.peek();
    }

    @Override
    public int drainTo(Collection<? super E> into) {
        return queue.drainTo(into);
    }

    @Override
    public int drainTo(Collection<? super E> into, int most) {
        return queue.drainTo(into, most);
    }

    @Override
    public Iterator<E> iterator() {
        return queue.iterator();
    }

    @Override
    public int size() {
        return queue.size();
    }
}
