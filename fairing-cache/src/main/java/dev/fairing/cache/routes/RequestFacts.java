package dev.fairing.cache.routes;

import dev.fairing.content.stored.Compressor;
import java.security.cert.Certificate;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What the cache must know of a request, beyond what a Jakarta REST filter can see. Its host supplies it. */
public interface RequestFacts {
    /** A time by {@link System#nanoTime} that is before any of the application's code ran for the request. */
    long startNanos();

    /** The URI as it was sent, before a filter could change it. */
    String sentUri();

    /** The headers as they were sent, before a filter could change or hide one. */
    void forEachSentHeader(BiConsumer<String, String> action);

    boolean hasBody();

    @Nullable
    Certificate clientCertificate();

    String clientAddress();

    /** The lines of a header that the container or a servlet filter has put on the reply. */
    List<String> outerReplyHeader(String name);

    /** False if something outside the engine may rewrite the body, as a servlet filter that has wrapped the response may. */
    boolean sendsBodyAsWritten();

    /** What compresses the reply outside the engine, if anything may. */
    @Nullable
    Compressor compressor();
}
