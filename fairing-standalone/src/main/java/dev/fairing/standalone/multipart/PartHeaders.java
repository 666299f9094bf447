package dev.fairing.standalone.multipart;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.shaded.org.eclipse.jetty.util.QuotedStringTokenizer;
import dev.fairing.standalone.message.HeaderMap;
import jakarta.ws.rs.core.AbstractMultivaluedMap;
import jakarta.ws.rs.core.EntityPart;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MultivaluedMap;
import java.util.ArrayList;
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

    private static final Pattern ESCAPED = Pattern.compile("\\\\([\"\\\\])");
    private static final QuotedStringTokenizer PARAMETERS = QuotedStringTokenizer.builder()
            .delimiters(";")
            .allowEmbeddedQuotes()
            .returnQuotes()
            .build();

    private PartHeaders() {}

    static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    /** The name and filename of a Content-Disposition, if it has them. */
    static Map<String, String> parameters(@Nullable String disposition) throws RequestBodyException {
        Map<String, String> found = new HashMap<>();
        List<String> pairs = new ArrayList<>();
        try {
            PARAMETERS.tokenize(disposition == null ? "" : disposition).forEachRemaining(pairs::add);
        } catch (IllegalArgumentException e) {
            throw PartSplitter.malformed("a quote in a Content-Disposition is not closed");
        }
        for (String pair : pairs) {
            String[] halves = pair.split("=", 2);
            String name = halves[0].strip().toLowerCase(Locale.ROOT);
            // Two readers that chose differently would see two different forms.
            if (halves.length == 2
                    && (name.equals("name") || name.equals("filename"))
                    && found.put(name, unquoted(halves[1].strip())) != null) {
                throw PartSplitter.malformed("a part has more than one " + name);
            }
        }
        return found;
    }

    /** Browsers do not escape a backslash, so it stands for itself unless a quote or another backslash follows. */
    private static String unquoted(String value) {
        return value.length() > 1 && value.startsWith("\"") && value.endsWith("\"")
                ? ESCAPED.matcher(value.substring(1, value.length() - 1)).replaceAll("$1")
                : value;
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
