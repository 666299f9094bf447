package dev.fairing.netty;

import dev.fairing.shaded.io.netty.channel.IoEventLoop;
import dev.fairing.shaded.io.netty.channel.IoHandlerFactory;
import dev.fairing.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import dev.fairing.shaded.io.netty.channel.SingleThreadIoEventLoop;
import dev.fairing.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import dev.fairing.shaded.io.netty.util.concurrent.EventExecutor;
import dev.fairing.shaded.io.netty.util.concurrent.ScheduledFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Event loops that outlive an {@link Error}. Netty's own end for good if the heap is full for a moment, and their
 * connections are then never served again.
 */
public class SturdyLoops extends MultiThreadIoEventLoopGroup {
    private static final Logger LOG = LoggerFactory.getLogger(SturdyLoops.class);
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    public SturdyLoops(int threads, String name, boolean daemon, IoHandlerFactory sockets) {
        super(threads, new DefaultThreadFactory(name, daemon), sockets);
    }

    @Override
    protected IoEventLoop newChild(Executor executor, IoHandlerFactory sockets, Object... unused) {
        return new SingleThreadIoEventLoop(this, executor, sockets) {
            @Override
            protected void run() {
                outliveErrors(super::run);
            }
        };
    }

    /** Runs the body of a loop again and again, until it returns. */
    static void outliveErrors(Runnable body) {
        while (true) {
            try {
                body.run();
                return;
            } catch (Throwable failure) {
                survive(failure);
            }
        }
    }

    /** Repeats a task on a loop. Unlike Netty's own repeating tasks, it runs again after it has thrown. */
    public static ScheduledFuture<?> repeat(EventExecutor loop, long millis, Runnable task) {
        Runnable guarded = () -> {
            try {
                task.run();
            } catch (Throwable failure) {
                survive(failure);
            }
        };
        return loop.scheduleWithFixedDelay(guarded, millis, millis, TimeUnit.MILLISECONDS);
    }

    private static void survive(Throwable failure) {
        try {
            LockSupport.parkNanos(PAUSE_NANOS);
            LOG.error("An event loop failed, and goes on", failure);
        } catch (Throwable ignored) {
            // Logging needs memory too.
        }
    }
}
