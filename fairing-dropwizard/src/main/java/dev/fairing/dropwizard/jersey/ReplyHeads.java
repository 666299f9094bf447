package dev.fairing.dropwizard.jersey;

import dev.fairing.core.exchange.ResponseHead;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.glassfish.jersey.server.ContainerResponse;
import org.jspecify.annotations.Nullable;

/** Turns Jersey's headers into text. Most replies have only a media type, and share a head that was made once. */
final class ReplyHeads {
    private static final int MAX_REMEMBERED = 64;

    private final Map<MediaType, ResponseHead> plainOk = new ConcurrentHashMap<>();

    ResponseHead of(ContainerResponse response) {
        MultivaluedMap<String, Object> headers = response.getHeaders();
        List<Object> types =
                response.getStatus() == 200 && headers.size() == 1 ? headers.get(HttpHeaders.CONTENT_TYPE) : null;
        // Media types that differ in letter case are equal, and are sent as they are spelt.
        if (types == null
                || types.size() != 1
                || !(types.get(0) instanceof MediaType type)
                || !isLowerCase(type.getType())
                || !isLowerCase(type.getSubtype())) {
            return of(response, null);
        }
        ResponseHead head = plainOk.get(type);
        if (head == null) {
            head = of(response, null);
            if (plainOk.size() < MAX_REMEMBERED) {
                plainOk.put(type, head);
            }
        }
        return head;
    }

    private static boolean isLowerCase(String text) {
        return text.equals(text.toLowerCase(Locale.ROOT));
    }

    static ResponseHead of(ContainerResponse response, @Nullable String reason) {
        List<String> fields = new ArrayList<>();
        response.getStringHeaders().forEach((name, values) -> {
            for (String value : values) {
                if (value != null) {
                    fields.add(name);
                    fields.add(value);
                }
            }
        });
        return new ResponseHead(response.getStatus(), reason, fields);
    }
}
