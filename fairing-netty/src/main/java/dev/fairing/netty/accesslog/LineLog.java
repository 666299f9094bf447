package dev.fairing.netty.accesslog;

import java.time.Duration;
import java.util.Optional;

/**
 * The access log's writer and files, for lines that their caller formats. It neither waits nor drops: the caller takes
 * on work only while there is room for what that will log.
 */
public final class LineLog implements AutoCloseable {
    private final LineQueue queue;
    private final BatchWriter writer;
    private final Duration closeTimeout;

    /** Opens the destination and starts the writer. The name is for messages, as in "change log". */
    public LineLog(String name, AccessLogOptions options) {
        queue = options.newQueue();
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

    /** Once, after the last line. See {@link AccessLog#close}. */
    @Override
    public void close() {
        writer.stop(closeTimeout);
    }
}
