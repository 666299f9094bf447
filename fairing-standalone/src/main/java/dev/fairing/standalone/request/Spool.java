package dev.fairing.standalone.request;

import dev.fairing.core.exchange.RequestBodyException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The temporary files of one request, which are removed when it ends.
 *
 * <p>A suspended request may end on one thread while another still reads its body. So any thread may call this, and no
 * file is made after the end.
 */
public final class Spool {
    private static final Logger LOG = LoggerFactory.getLogger(Spool.class);

    private final Path directory;
    private final Deque<Closeable> removals = new ArrayDeque<>(0);
    private int holders = 1;

    Spool(Path directory) {
        this.directory = directory;
    }

    /** Copies a stream to a file that only this user can read. */
    public Path copy(InputStream content) throws IOException {
        Path file = newFile();
        // Without CREATE, so that a file which the end of the request has removed does not come back.
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.WRITE)) {
            content.transferTo(out);
        }
        return file;
    }

    /** An empty file, open for reading and writing. */
    public synchronized FileChannel open() throws IOException {
        FileChannel channel = FileChannel.open(newFile(), StandardOpenOption.READ, StandardOpenOption.WRITE);
        removals.push(channel);
        return channel;
    }

    private synchronized Path newFile() throws IOException {
        if (holders <= 0) {
            throw new RequestBodyException(400, "The request has ended, so its body is no longer kept");
        }
        Path file = Files.createTempFile(directory, "fairing-", ".upload");
        removals.push(() -> Files.deleteIfExists(file));
        return file;
    }

    /** Keeps the files until one more {@link #release}, for work that outlasts the head of the reply. */
    public synchronized void hold() {
        holders++;
    }

    public synchronized void release() {
        holders--;
        while (holders <= 0 && !removals.isEmpty()) {
            try {
                removals.pop().close();
            } catch (IOException e) {
                LOG.warn("A temporary file in {} could not be removed", directory, e);
            }
        }
    }
}
