package dev.fairing.requests;

import dev.fairing.reports.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One request.
 *
 * @param target the path and query, encoded
 * @param headers in their order. One with an empty value only removes the default of its name
 */
@SuppressWarnings("ArrayRecordComponent")
public record Request(String method, String target, List<Map.Entry<String, String>> headers, byte[] body) {
    private static final int MAX_BODY = 256 << 20;

    /** Reads {@code Name: value}. */
    public static Map.Entry<String, String> header(String line) {
        int colon = line.indexOf(':');
        if (colon < 1) {
            throw new ToolException("The header '" + line + "' has no name and colon. Write it as 'Name: value'.");
        }
        return Map.entry(
                line.substring(0, colon).strip(), line.substring(colon + 1).strip());
    }

    public static byte[] bodyFrom(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return bodyFrom(in, file.toString());
        } catch (IOException e) {
            throw new ToolException("Cannot read " + file, e);
        }
    }

    public static byte[] bodyFrom(InputStream in, String name) throws IOException {
        byte[] bytes = in.readNBytes(MAX_BODY + 1);
        if (bytes.length > MAX_BODY) {
            throw new ToolException(name + " is larger than the 256 MiB that a request body may have.");
        }
        return bytes;
    }

    /** Puts headers before this request's own, unless it has some of the same name. */
    public Request withDefaults(List<Map.Entry<String, String>> defaults) {
        if (defaults.isEmpty()) {
            return this;
        }
        Stream<Map.Entry<String, String>> kept = defaults.stream()
                .filter(header -> headers.stream().noneMatch(own -> own.getKey().equalsIgnoreCase(header.getKey())));
        return new Request(method, target, Stream.concat(kept, headers.stream()).toList(), body);
    }
}
