package dev.fairing.netty;

import dev.fairing.shaded.io.netty.channel.IoEventLoopGroup;
import dev.fairing.shaded.io.netty.channel.IoHandlerContext;
import dev.fairing.shaded.io.netty.channel.IoHandlerFactory;
import dev.fairing.shaded.io.netty.channel.SingleThreadIoEventLoop;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An epoll event loop that lends itself to another thread while it sleeps. A worker can then write its reply, and the loop
 * is not woken for it. At a moderate rate that wake-up would cost more than the write.
 *
 * <p>The invariant: whoever does the loop's work holds the lock, and counts as the loop's thread for Netty. The real thread
 * lets go of the lock only around its wait for sockets. Netty has no hook for that wait, so this uses the two calls to the
 * {@link IoHandlerContext} that enclose it. Both are in our own copy of Netty, and {@code LendingLoopTest} checks them.
 */
public final class LendingLoop extends SingleThreadIoEventLoop {
    private static final Logger LOG = LoggerFactory.getLogger(LendingLoop.class);

    private final ReentrantLock lock = new ReentrantLock();
    private final AroundTheWait context = new AroundTheWait();

    /** Only the holder of the lock writes it, and another thread can never find itself in it. */
    private @Nullable Thread borrower;

    LendingLoop(IoEventLoopGroup parent, Executor executor, IoHandlerFactory epoll) {
        super(parent, executor, epoll);
    }

    /**
     * Runs a task as this loop, on the calling thread. Returns false, with nothing done, unless the loop is asleep with no
     * task waiting, so nothing is overtaken. What the task queues or schedules is run by the loop's own thread.
     */
    public boolean runWhileAsleep(Runnable task) {
        if (inEventLoop() || !lock.tryLock()) {
            return false;
        }
        borrower = Thread.currentThread();
        try {
            if (!context.asleep || hasTasks() || isShuttingDown()) {
                return false;
            }
            runAndLog(task);
            return true;
        } finally {
            boolean wake = context.asleep && (hasTasks() || deadlineNanos() != context.deadline);
            borrower = null;
            lock.unlock();
            if (wake) {
                wakeup(false);
            }
        }
    }

    private static void runAndLog(Runnable task) {
        try {
            task.run();
        } catch (Throwable failure) {
            LOG.warn("A task of an event loop failed", failure);
        }
    }

    /** Whether the caller is within {@link #runWhileAsleep}. */
    public boolean isLentToCaller() {
        return Thread.currentThread().equals(borrower);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean inEventLoop(Thread thread) {
        return super.inEventLoop(thread) || (thread == borrower && thread != null);
    }

    @Override
    protected void run() {
        SturdyLoops.outliveErrors(() -> {
            wakeUp();
            super.run();
        });
    }

    @Override
    protected int runIo() {
        context.deadlineAsked = false;
        try {
            return ioHandler().run(context);
        } finally {
            wakeUp();
        }
    }

    private void wakeUp() {
        if (!lock.isHeldByCurrentThread()) {
            lock.lock();
            context.asleep = false;
        }
    }

    /** The lock guards its fields, which only the loop's own thread writes. */
    private final class AroundTheWait implements IoHandlerContext {
        boolean deadlineAsked;
        long deadline;
        boolean asleep;

        @Override
        public long deadlineNanos() {
            deadlineAsked = true;
            deadline = LendingLoop.this.deadlineNanos();
            return deadline;
        }

        /** Netty asks once more after it has asked for the deadline, and then waits. */
        @Override
        public boolean canBlock() {
            boolean idle = !hasTasks() && !hasScheduledTasks();
            if (idle && deadlineAsked) {
                asleep = true;
                lock.unlock();
            }
            return idle;
        }

        /** Netty asks this after the lock has gone, so it must not look at the loop's queues. */
        @Override
        public long delayNanos(long now) {
            return Math.max(0, deadline - ticker().nanoTime());
        }

        /** Netty asks this right after the wait, before it touches any socket. */
        @Override
        public boolean shouldReportActiveIoTime() {
            wakeUp();
            return false;
        }
    }
}
