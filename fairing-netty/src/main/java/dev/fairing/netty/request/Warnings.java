package dev.fairing.netty.request;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the operator of limits that were hit. Each kind is logged at most once a minute, as clients can repeat it at will. */
public final class Warnings {
    /** The manual gives this name. */
    private static final Logger LOG = LoggerFactory.getLogger("dev.fairing.netty.HttpServer");

    private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);

    public enum Kind {
        OPEN_FILES(
                "New connections wait, as the process has too many open files. Raise its limit (ulimit -n, or LimitNOFILE for systemd), or lower maxConnections"),
        CONNECTIONS("Connections are being refused, as there are maxConnections already"),
        QUEUE("Requests are getting 503, as all workers are busy and maxQueuedRequests are waiting"),
        MEMORY("Requests are getting 503, as those that wait for a worker hold maxQueuedBytes"),
        PROXY_HEADER("A connection was closed, as its PROXY header is malformed"),
        STALLED_READER("A reply was cut off, as its client read nothing for the writeTimeout"),
        STREAMS("An HTTP/2 stream was refused, as its connection has maxConcurrentStreams already"),
        RESETS("An HTTP/2 connection was closed, as it passed maxResets or flooded the server with other frames"),
        HANDSHAKE("A TLS handshake failed");

        private final String text;

        Kind(String text) {
            this.text = text;
        }
    }

    private final Map<Kind, Long> lastLogged = new EnumMap<>(Kind.class);

    /** It is made with its server, so that nothing has to be loaded while no file can be opened. */
    public Warnings() {}

    public void warn(Kind kind, String detail) {
        long now = System.nanoTime();
        synchronized (lastLogged) {
            Long last = lastLogged.get(kind);
            if (last != null && now - last < QUIET_NANOS) {
                return;
            }
            lastLogged.put(kind, now);
        }
        LOG.warn("{} ({}). This is not logged again for a minute", kind.text, detail.replaceAll("\\P{Print}", "?"));
    }
}
