package dev.fairing.requests.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a server made of one request.
 *
 * @param status 0 if there was no reply
 * @param headers by their names in lower case
 * @param failure why there was no reply, or not a whole one
 */
public record Reply(
        int status,
        Map<String, List<String>> headers,
        Body.Decoded body,
        @Nullable String failure) {
    /** The failure of a reply that began, and was still going on at the timeout, as an event stream does. */
    public static final String ENDLESS = "a body that did not end within the timeout";

    /** Stands before the name of a field that came after the body. */
    public static final String TRAILER = "trailer.";

    public String text() {
        return new String(body.bytes(), UTF_8);
    }

    public List<String> header(String name) {
        return headers.getOrDefault(name.toLowerCase(Locale.ROOT), List.of());
    }
}
