package dev.fairing.standalone;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Stops a server when the JVM is told to stop, as by SIGTERM. A server that is still starting is stopped once it has. */
final class StopSignal {
    private final CompletableFuture<Runnable> stop = new CompletableFuture<>();
    private final Thread hook;
    private boolean hooked;
    private volatile boolean cameDuringStart;

    private StopSignal(Duration patience) {
        hook = new Thread(
                () -> {
                    cameDuringStart = !stop.isDone();
                    stop.completeOnTimeout(() -> {}, patience.toMillis(), MILLISECONDS)
                            .join()
                            .run();
                },
                "fairing-shutdown");
    }

    /** @param patience how long the JVM's end waits for a start that is under way */
    static StopSignal listen(Duration patience) {
        StopSignal signal = new StopSignal(patience);
        try {
            Runtime.getRuntime().addShutdownHook(signal.hook);
            signal.hooked = true;
        } catch (IllegalStateException alreadyStopping) {
            signal.cameDuringStart = true;
        }
        return signal;
    }

    /** If so, the server must never say that it is ready. */
    boolean cameDuringStart() {
        return cameDuringStart;
    }

    void started(Runnable stopServer) {
        if (!stop.complete(stopServer) || !hooked) {
            stopServer.run();
        }
    }

    /** There is nothing left to stop. Returns whether the JVM is stopping. */
    boolean ignore() {
        stop.complete(() -> {});
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
            return false;
        } catch (IllegalStateException stopping) {
            return true;
        }
    }
}
