package dev.fairing.netty.accesslog;

import java.time.Duration;
import java.util.Optional;

/**
 * A queue of lines with its writer and files. A caller that formats its own lines is neither made to wait nor has any
 * dropped: it takes on work only while there is room for what that will log.
 */
public final class LineLog implements AutoCloseable {
    final LineQueue queue;
    private final BatchWriter writer;
    private final Duration closeTimeout;
    private boolean closed;

    /** Opens the destination and starts the writer. The name is for messages, as in "change log". */
    public LineLog(String name, AccessLogOptions options) {
        this(name, options, options.parsePattern());
    }

    LineLog(String name, AccessLogOptions options, LineFormat format) {
        queue = options.newQueue(format);
        writer = new BatchWriter(name, queue, options.openDestination(name));
        closeTimeout = options.closeTimeout();
        writer.start();
    }

    public boolean hasRoom() {
        return queue.hasRoom();
    }

    /** Takes a line with its line feed, room or not. */
    public void add(byte[] line) {
        queue.add(line);
    }

    /** See {@link AccessLog#fault}. */
    public Optional<String> fault() {
        return writer.fault();
    }

    /** See {@link AccessLog#close}. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            writer.stop(closeTimeout);
        }
    }
}
