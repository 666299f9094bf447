package dev.fairing.standalone;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs health checks, each on a thread of its own and with a timeout. A check runs once at a time, and whoever asks
 * meanwhile shares that run's result, so one that hangs holds one thread however often it is asked for.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class CheckRunner implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "fairing-health");
        thread.setDaemon(true);
        return thread;
    });
    private final Map<String, HealthCheck> checks;
    private final Duration timeout;
    /** A run stays here until its check has returned, even if its result is a timeout before that. */
    private final Map<String, CompletableFuture<Optional<String>>> running = new ConcurrentHashMap<>();

    CheckRunner(Map<String, HealthCheck> checks, Duration timeout) {
        this.checks = checks;
        this.timeout = timeout;
    }

    /** Gives the fault of each of the named checks, without holding up the caller. */
    CompletableFuture<Map<String, Optional<String>>> run(Collection<String> names) {
        Map<String, CompletableFuture<Optional<String>>> runs = new HashMap<>();
        names.forEach(name -> runs.put(name, runOrJoin(name)));
        return CompletableFuture.allOf(runs.values().toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> {
                    Map<String, Optional<String>> faults = new TreeMap<>();
                    runs.forEach((name, run) -> faults.put(name, run.join()));
                    return faults;
                });
    }

    private CompletableFuture<Optional<String>> runOrJoin(String name) {
        CompletableFuture<Optional<String>> result = new CompletableFuture<>();
        CompletableFuture<Optional<String>> earlier = running.putIfAbsent(name, result);
        if (earlier != null) {
            return earlier;
        }
        AtomicBoolean returned = new AtomicBoolean();
        try {
            Future<?> task = threads.submit(() -> {
                Optional<String> timedOut = Optional.of("It has not returned within " + timeout.toMillis() + " ms");
                result.completeOnTimeout(timedOut, timeout.toNanos(), NANOSECONDS);
                Optional<String> fault = faultOf(requireNonNull(checks.get(name)));
                returned.set(true);
                running.remove(name);
                result.complete(fault);
            });
            // After a timeout, an interrupt frees a check that waits for a lock or a pool.
            result.thenRun(() -> {
                if (!returned.get()) {
                    task.cancel(true);
                }
            });
        } catch (RuntimeException | OutOfMemoryError noThread) {
            running.remove(name);
            result.complete(Optional.of("It could not be started: " + noThread));
        }
        return result;
    }

    private static Optional<String> faultOf(HealthCheck check) {
        try {
            check.check();
            return Optional.empty();
        } catch (Throwable e) {
            return Optional.of(requireNonNullElse(e.getMessage(), e.toString()));
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
