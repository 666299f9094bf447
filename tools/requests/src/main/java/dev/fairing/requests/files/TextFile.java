package dev.fairing.requests.files;

import dev.fairing.reports.ToolException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedReader;
import org.apache.commons.io.input.XmlStreamReader;

/** The one place where the tools turn a user's bytes into text. It is UTF-8, unless a byte order mark says UTF-16. It may be gzipped. */
public final class TextFile {
    /** What stands for a byte that is not text. */
    public static final char UNDECODED = '\uFFFD';

    private TextFile() {}

    /** For text of any length. */
    public static Reader open(InputStream bytes) throws IOException {
        BufferedInputStream buffered = new BufferedInputStream(bytes);
        buffered.mark(2);
        boolean gzipped = (buffered.read() | buffered.read() << 8) == GZIPInputStream.GZIP_MAGIC;
        buffered.reset();
        return XmlStreamReader.builder()
                .setInputStream(gzipped ? new GZIPInputStream(buffered) : buffered)
                .setLenient(true)
                .get();
    }

    public static String read(Path file, int mostCharacters) {
        try (InputStream in = Files.newInputStream(file)) {
            return read(file.toString(), in, mostCharacters);
        } catch (IOException e) {
            throw new ToolException("Cannot read " + file, e);
        }
    }

    public static String read(String name, InputStream bytes, int mostCharacters) {
        String text;
        try {
            text = IOUtils.toString(new BoundedReader(open(bytes), mostCharacters + 1));
        } catch (IOException e) {
            throw new ToolException("Cannot read " + name, e);
        }
        if (text.length() > mostCharacters) {
            throw new ToolException(
                    name + " is larger than the " + (mostCharacters >> 20) + " MiB that such a file may have.");
        }
        if (text.indexOf(UNDECODED) >= 0 || text.indexOf('\0') >= 0) {
            throw new ToolException(name + " is not in UTF-8. Save it in that encoding.");
        }
        return text;
    }
}
