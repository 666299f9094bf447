package dev.fairing.core.multipart;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.core.message.HeaderMap;
import jakarta.ws.rs.core.MultivaluedMap;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts a multipart body at its boundaries (RFC 2046, 5.1.1), in one pass through a fixed buffer. */
final class PartScanner {
    private static final int MAX_BOUNDARY = 70;
    private static final int MAX_HEADER_BYTES = 8 * 1024;
    private static final int MAX_HEADER_LINES = 32;

    private final InputStream in;
    private final byte[] delimiter;
    private final byte[] buffer = new byte[16 * 1024];
    private int position;
    private int limit;
    private int headerBytes;

    PartScanner(InputStream in, @Nullable String boundary) throws IOException {
        if (!isBoundary(boundary)) {
            throw malformed("its Content-Type needs a boundary of 1 to " + MAX_BOUNDARY + " ASCII characters");
        }
        this.in = in;
        this.delimiter = ("\r\n--" + boundary).getBytes(US_ASCII);
        // The first boundary needs no line end before it.
        buffer[limit++] = '\r';
        buffer[limit++] = '\n';
        copyContent(OutputStream.nullOutputStream());
    }

    static boolean isBoundary(@Nullable String text) {
        return text != null
                && !text.isEmpty()
                && text.length() <= MAX_BOUNDARY
                && text.chars().allMatch(c -> c >= ' ' && c < 127);
    }

    static RequestBodyException malformed(String cause) {
        return new RequestBodyException(400, "The multipart body is malformed: " + cause);
    }

    /** The headers of the next part, or null after the last. */
    @Nullable
    MultivaluedMap<String, String> nextHeaders() throws IOException {
        require(2);
        if (buffer[position] == '-' && buffer[position + 1] == '-') {
            // Reading to the end keeps the connection, and shows whether the body arrived whole.
            in.transferTo(OutputStream.nullOutputStream());
            return null;
        }
        headerBytes = 0;
        if (!line().isBlank()) {
            throw malformed("a boundary has more text behind it");
        }
        MultivaluedMap<String, String> headers = new HeaderMap<>();
        for (int count = 0; ; count++) {
            // A part without content may go from its last header straight to the boundary.
            require(2);
            if (buffer[position] == '\r' && buffer[position + 1] == '\n') {
                require(delimiter.length);
                position += atDelimiter(position) ? 0 : 2;
                return headers;
            }
            if (count == MAX_HEADER_LINES) {
                throw new RequestBodyException(413, "A part has more than " + MAX_HEADER_LINES + " headers");
            }
            String line = line();
            int colon = line.indexOf(':');
            if (colon < 0 || !PartHeaders.isName(line.substring(0, colon))) {
                throw malformed("a part's header has no name");
            }
            headers.add(line.substring(0, colon), line.substring(colon + 1).strip());
        }
    }

    /** Copies up to the next boundary, and passes it. Only a delimiter's first byte is a CR, so the search is linear. */
    void copyContent(OutputStream out) throws IOException {
        while (true) {
            require(delimiter.length);
            int last = limit - delimiter.length;
            int end = position;
            while (end <= last && !atDelimiter(end)) {
                end++;
            }
            out.write(buffer, position, end - position);
            position = end;
            if (end <= last) {
                position += delimiter.length;
                return;
            }
        }
    }

    private boolean atDelimiter(int at) {
        return buffer[at] == '\r' && Arrays.equals(buffer, at, at + delimiter.length, delimiter, 0, delimiter.length);
    }

    private String line() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (require(2); buffer[position] != '\r' || buffer[position + 1] != '\n'; require(2)) {
            byte next = buffer[position++];
            if (next == '\r' || next == '\n' || next == 0) {
                throw malformed("a part's header holds a NUL or half a line end");
            }
            if (++headerBytes > MAX_HEADER_BYTES) {
                throw new RequestBodyException(413, "A part has more than " + MAX_HEADER_BYTES + " bytes of headers");
            }
            line.write(next);
        }
        position += 2;
        return line.toString(UTF_8);
    }

    private void require(int bytes) throws IOException {
        if (limit - position >= bytes) {
            return;
        }
        System.arraycopy(buffer, position, buffer, 0, limit - position);
        limit -= position;
        position = 0;
        while (limit < bytes) {
            int read = in.read(buffer, limit, buffer.length - limit);
            if (read < 0) {
                throw malformed("it ends before its closing boundary");
            }
            limit += read;
        }
    }
}
