package dev.fairing.core.multipart;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.core.message.HeaderMap;
import jakarta.ws.rs.core.AbstractMultivaluedMap;
import jakarta.ws.rs.core.EntityPart;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MultivaluedMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes the headers of a part (RFC 7578, 4.2). */
final class PartHeaders {
    private static final Pattern NAME = Pattern.compile("[!#$%&'*+.^_`|~0-9A-Za-z-]+");
    private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");

    private PartHeaders() {}

    static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    /** The name and filename of a Content-Disposition, if it has them. */
    static Map<String, String> parameters(@Nullable String disposition) throws RequestBodyException {
        Map<String, String> found = new HashMap<>();
        String text = disposition == null ? "" : disposition;
        for (int at = skipTo(text, 0, ";"); at < text.length(); ) {
            int equals = skipTo(text, at + 1, "=;");
            String name = text.substring(at + 1, equals).strip().toLowerCase(Locale.ROOT);
            at = equals;
            if (text.startsWith("=", equals)) {
                StringBuilder value = new StringBuilder();
                at = readValue(text, equals + 1, value);
                // Two readers that chose differently would see two different forms.
                if ((name.equals("name") || name.equals("filename")) && found.put(name, value.toString()) != null) {
                    throw PartScanner.malformed("a part has more than one " + name);
                }
            }
        }
        return found;
    }

    /** Returns where the next parameter begins. */
    private static int readValue(String text, int from, StringBuilder value) throws RequestBodyException {
        int at = skipTo(text, from, "\";");
        if (!text.startsWith("\"", at) || !text.substring(from, at).isBlank()) {
            at = skipTo(text, from, ";");
            value.append(text.substring(from, at).strip());
            return at;
        }
        for (at++; !text.startsWith("\"", at); at++) {
            if (at >= text.length()) {
                throw PartScanner.malformed("a quote in a Content-Disposition is not closed");
            }
            // Browsers do not escape a backslash, so before any other character it is itself.
            if (text.startsWith("\\\"", at) || text.startsWith("\\\\", at)) {
                at++;
            }
            value.append(text.charAt(at));
        }
        return skipTo(text, at, ";");
    }

    private static int skipTo(String text, int from, String stops) {
        int at = from;
        while (at < text.length() && stops.indexOf(text.charAt(at)) < 0) {
            at++;
        }
        return at;
    }

    static String disposition(String name, @Nullable String fileName) {
        return "form-data; name=" + quoted(name) + (fileName == null ? "" : "; filename=" + quoted(fileName));
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    /** The lines before a part's content, with the empty one. A control character in a value becomes a space. */
    static byte[] format(EntityPart part) {
        MultivaluedMap<String, String> headers = new HeaderMap<>();
        headers.add(
                HttpHeaders.CONTENT_DISPOSITION,
                disposition(part.getName(), part.getFileName().orElse(null)));
        headers.add(HttpHeaders.CONTENT_TYPE, part.getMediaType().toString());
        headers.putAll(part.getHeaders());
        StringBuilder text = new StringBuilder();
        headers.forEach((name, values) -> {
            if (!isName(name)) {
                throw new IllegalArgumentException("A part has a header whose name is no token");
            }
            values.forEach(value -> text.append(name)
                    .append(": ")
                    .append(CONTROL.matcher(value).replaceAll(" "))
                    .append("\r\n"));
        });
        return text.append("\r\n").toString().getBytes(UTF_8);
    }

    static MultivaluedMap<String, String> readOnly(MultivaluedMap<String, String> headers) {
        MultivaluedMap<String, String> copy = new HeaderMap<>();
        headers.forEach((name, values) -> copy.put(name, List.copyOf(values)));
        return new AbstractMultivaluedMap<>(Collections.unmodifiableMap(copy)) {};
    }
}
