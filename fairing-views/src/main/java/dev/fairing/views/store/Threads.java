package dev.fairing.views.store;

import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Makes the threads of the views, none of which keeps a JVM alive. */
public final class Threads {
    private Threads() {}

    public static Thread daemon(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    /** Runs a task now and then once a second. An executor would silently give up a task that has thrown. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static void everySecond(ScheduledExecutorService executor, Runnable task) {
        Runnable guarded = () -> {
            try {
                task.run();
            } catch (RuntimeException | Error failure) {
                try {
                    LoggerFactory.getLogger(Outage.LOGGER)
                            .error("A check of the views' stores failed, and is repeated", failure);
                } catch (OutOfMemoryError ignored) {
                    // Logging needs memory too.
                }
            }
        };
        executor.scheduleWithFixedDelay(guarded, 0, 1, TimeUnit.SECONDS);
    }
}
