package dev.fairing.load.generator;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Arrays;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The outcomes of some requests. Its size does not depend on their number. One thread at a time owns it. */
final class Tally {
    enum Outcome {
        OK,
        ERROR,
        TIMEOUT,
        UNFINISHED,
        UNSENT
    }

    /** Every request has one sample here. One without a reply counts for as long as it was waited for. */
    final Histogram latency = histogram();

    final Histogram service = histogram();
    final Histogram sendLag = histogram();
    final Histogram connectionWait = histogram();
    final Counts statuses = new Counts();
    final Counts causes = new Counts();
    final Counts connectFailures = new Counts();
    final Counts codings = new Counts();
    long bodyBytes;
    long bytesSent;
    long bytesReceived;

    private final long[] outcomes = new long[Outcome.values().length];

    /** Sized for a minute, so that it seldom has to grow while a loop is timing requests. */
    private static Histogram histogram() {
        Histogram nanos = new Histogram(SECONDS.toNanos(60), 3);
        nanos.setAutoResize(true);
        return nanos;
    }

    @SuppressWarnings("EnumOrdinal")
    void ended(Outcome outcome, @Nullable String cause, long latencyNanos, long count) {
        outcomes[outcome.ordinal()] += count;
        latency.recordValueWithCount(latencyNanos, count);
        if (cause != null) {
            causes.add(cause, count);
        }
    }

    void answered(Shot.Reply reply, long serviceNanos) {
        service.recordValue(serviceNanos);
        statuses.add(reply.status(), 1);
        codings.add(reply.coding(), 1);
        bodyBytes += reply.bodyBytes();
    }

    @SuppressWarnings("EnumOrdinal")
    long count(Outcome outcome) {
        return outcomes[outcome.ordinal()];
    }

    long failed() {
        return Arrays.stream(outcomes).sum() - count(Outcome.OK);
    }

    void add(Tally other) {
        Arrays.setAll(outcomes, i -> outcomes[i] + other.outcomes[i]);
        latency.add(other.latency);
        service.add(other.service);
        sendLag.add(other.sendLag);
        connectionWait.add(other.connectionWait);
        statuses.add(other.statuses);
        causes.add(other.causes);
        connectFailures.add(other.connectFailures);
        codings.add(other.codings);
        bodyBytes += other.bodyBytes;
        bytesSent += other.bytesSent;
        bytesReceived += other.bytesReceived;
    }
}
