package dev.fairing.dropwizard.requestlog;

import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.RequestLog;
import org.eclipse.jetty.server.Response;

/** A request log that Fairing does not format, and whether requests are stuck in it. */
final class WatchedLog implements RequestLog {
    private static final long STALL_SECONDS = 5;

    private final RequestLog log;
    private final AtomicInteger inside = new AtomicInteger();
    private volatile long lastProgress = System.nanoTime();

    WatchedLog(RequestLog log) {
        this.log = log;
    }

    @Override
    public void log(Request request, Response response) {
        if (inside.get() == 0) {
            lastProgress = System.nanoTime();
        }
        inside.incrementAndGet();
        try {
            log.log(request, response);
        } finally {
            lastProgress = System.nanoTime();
            inside.decrementAndGet();
        }
    }

    Optional<String> fault() {
        return inside.get() > 0 && System.nanoTime() - lastProgress > TimeUnit.SECONDS.toNanos(STALL_SECONDS)
                ? Optional.of("The request log has taken nothing for over " + STALL_SECONDS + " s")
                : Optional.empty();
    }
}
