package dev.fairing.dropwizard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** One request, and its reply in the form in which replies are compared. */
record Probe(String line, @Nullable String body, List<String> headers) {
    static Probe get(String target, String... headers) {
        return new Probe("GET " + target, null, List.of(headers));
    }

    static Probe call(String line, @Nullable String body, String... headers) {
        return new Probe(line, body, List.of(headers));
    }

    static Probe json(String line, String body, String... headers) {
        return call(line, body, headers).with("Content-Type: application/json");
    }

    Probe with(String header) {
        return new Probe(
                line, body, Stream.concat(headers.stream(), Stream.of(header)).toList());
    }

    /** The status, each header but the date's value and Connection, and the body, with logged ids blanked. A compressed body is inflated, and its length is left out. */
    String replyFrom(RunningService service) {
        RawReply reply = RawClient.call(service.port(), line, body, headers.toArray(String[]::new));
        StringBuilder text = new StringBuilder().append(reply.status()).append('\n');
        boolean compressed = "gzip".equals(reply.header("Content-Encoding")) && reply.bytes().length > 0;
        reply.headers().forEach((name, values) -> {
            if (!name.equalsIgnoreCase("Connection")) {
                text.append(name.toLowerCase(Locale.ROOT))
                        .append(": ")
                        .append(
                                name.equalsIgnoreCase("Date") || (compressed && name.equalsIgnoreCase("Content-Length"))
                                        ? ""
                                        : values)
                        .append('\n');
            }
        });
        try {
            byte[] bytes = compressed
                    ? new GZIPInputStream(new ByteArrayInputStream(reply.bytes())).readAllBytes()
                    : reply.bytes();
            return text + new String(bytes, ISO_8859_1).replaceAll("ID [0-9a-f]{16}", "ID");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        String all = line + " " + headers + (body == null ? "" : " " + body);
        return all.substring(0, Math.min(200, all.length()));
    }
}
