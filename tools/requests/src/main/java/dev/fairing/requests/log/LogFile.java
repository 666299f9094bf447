package dev.fairing.requests.log;

import dev.fairing.reports.ToolException;
import dev.fairing.requests.files.TextFile;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.BoundedReader;
import org.jspecify.annotations.Nullable;

/** A file of recorded requests, as long as it was when it was opened. A server may be adding to it, perhaps the requests that we send. */
final class LogFile {
    private static final int PEEKED = 4096;

    final Path path;
    private final long size;

    /** Its first characters. A pipe has none, since it can be read only once. */
    final String start;

    private @Nullable BoundedInputStream reading;

    LogFile(Path path) {
        if (!Files.isReadable(path) || Files.isDirectory(path)) {
            throw new ToolException("Cannot read " + path + ": "
                    + (Files.exists(path) ? "it is not a readable file" : "no such file or folder"));
        }
        this.path = path;
        this.size = Files.isRegularFile(path) ? path.toFile().length() : -1;
        this.start = size < 0 ? "" : peek();
        if (start.chars().filter(c -> c == 0 || c == TextFile.UNDECODED).count() > start.length() / 4) {
            throw new ToolException(path + " is not a log in UTF-8, plain or gzipped.");
        }
    }

    private String peek() {
        StringWriter first = new StringWriter();
        try (Reader text = new BoundedReader(open(), PEEKED)) {
            text.transferTo(first);
        } catch (EOFException cutShort) {
            // Reading the whole file reports that.
        } catch (IOException e) {
            throw new ToolException("Cannot read " + path, e);
        }
        return first.toString();
    }

    Reader open() throws IOException {
        BoundedInputStream bytes = BoundedInputStream.builder()
                .setInputStream(new FileInputStream(path.toFile()))
                .setMaxCount(size)
                .get();
        reading = bytes;
        return TextFile.open(bytes);
    }

    /** The share that has been read since it was last opened, or NaN for a pipe. */
    double done() {
        return reading == null || size <= 0 ? Double.NaN : (double) reading.getCount() / (double) size;
    }
}
