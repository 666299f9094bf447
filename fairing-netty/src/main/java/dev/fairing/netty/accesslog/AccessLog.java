package dev.fairing.netty.accesslog;

import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.core.exchange.FinishedExchange;
import java.time.Duration;
import java.util.Optional;

/**
 * Writes a line for each request. The calling thread formats it into a buffer, and a thread of the log's own writes the
 * buffer out in batches. Every method may be called from any thread.
 */
public final class AccessLog implements ExchangeListener, AutoCloseable {
    private final LineLog lines;

    private AccessLog(LineLog lines) {
        this.lines = lines;
    }

    /**
     * Opens the destination, creating a file's folders, and starts the writer thread.
     *
     * @throws IllegalArgumentException if the pattern is bad
     * @throws java.io.UncheckedIOException if the file cannot be opened
     */
    public static AccessLog open(AccessLogOptions options) {
        return open(options, options.parsePattern());
    }

    /** The same with a format in the place of the options' pattern. */
    public static AccessLog open(AccessLogOptions options, LineFormat format) {
        return new AccessLog(new LineLog("access log", options, format));
    }

    /** Logs a request. While the buffer is full this waits, unless the options say to drop. */
    @Override
    public void onFinished(FinishedExchange exchange) {
        lines.queue.add(exchange);
    }

    /** Why lines are not reaching the sink, if its last write failed or it has taken nothing for 5 seconds. */
    public Optional<String> fault() {
        return lines.fault();
    }

    /** How many lines are not known to have reached the sink, and never will be. */
    public long droppedLines() {
        return lines.queue.dropped();
    }

    /**
     * Sets a deadline after which no request waits for room, so that a broken sink cannot hold up a shutdown. From then
     * on a line that finds the buffer full is dropped and counted. Returns at once. The earliest deadline holds.
     */
    public void stopWaitingAfter(Duration patience) {
        lines.queue.stopWaitingAfter(patience);
    }

    /**
     * Writes every line, those of waiting requests included, and closes the sink. If the sink takes nothing for the
     * {@linkplain AccessLogOptions#closeTimeout(Duration) close timeout}, it frees waiting requests, then counts and
     * logs the loss. Lines that come after this call are dropped and counted.
     */
    @Override
    public void close() {
        lines.close();
    }
}
