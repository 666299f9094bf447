package dev.fairing.views;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether another server is out of reach, logged when that begins and ends. Any thread may use it. */
final class Outage {
    private static final Logger LOG = LoggerFactory.getLogger(Views.class);

    private final String server;
    private final AtomicReference<@Nullable String> fault = new AtomicReference<>();

    Outage(String server) {
        this.server = server;
    }

    ViewException began(Throwable cause) {
        ViewException failure = new ViewException(503, server + " failed", cause);
        if (fault.getAndSet(failure.getMessage()) == null) {
            LOG.warn("{}", failure.getMessage());
        }
        return failure;
    }

    void ended() {
        if (fault.getAndSet(null) != null) {
            LOG.info("{} works again", server);
        }
    }

    Optional<String> fault() {
        return Optional.ofNullable(fault.get());
    }
}
