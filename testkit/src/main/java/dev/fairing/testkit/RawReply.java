package dev.fairing.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A reply as it came over the wire, with its chunk framing removed. */
@SuppressWarnings("ArrayRecordComponent")
public record RawReply(String statusLine, Map<String, List<String>> headers, byte[] bytes) {
    public int status() {
        return Integer.parseInt(statusLine.substring(9, 12));
    }

    /** All lines of a header, joined by commas. */
    public @Nullable String header(String name) {
        List<String> lines = headers.get(name);
        return lines == null ? null : String.join(",", lines);
    }

    public String text() {
        return new String(bytes, UTF_8);
    }

    /** Such as "200 hello". */
    public String summary() {
        return (status() + " " + text()).strip();
    }
}
