package dev.fairing.dropwizard.jersey;

import dev.fairing.core.exchange.ResponseHead;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.glassfish.jersey.message.internal.HeaderUtils;
import org.glassfish.jersey.server.ContainerResponse;
import org.jspecify.annotations.Nullable;

/** Turns Jersey's headers into text. Most replies have only a media type, and share a head that was made once. */
final class ReplyHeads {
    private static final int MAX_REMEMBERED = 64;

    private final Configuration configuration;
    private final Map<MediaType, ResponseHead> plainOk = new ConcurrentHashMap<>();

    ReplyHeads(Configuration configuration) {
        this.configuration = configuration;
    }

    ResponseHead of(ContainerResponse response, @Nullable String reason) {
        MultivaluedMap<String, Object> headers = response.getHeaders();
        List<String> fields = new ArrayList<>(2 * headers.size());
        for (Map.Entry<String, List<Object>> header : headers.entrySet()) {
            for (Object value : header.getValue()) {
                ResponseHead typed =
                        value instanceof MediaType type && header.getKey().equals(HttpHeaders.CONTENT_TYPE)
                                ? plainOk(type)
                                : null;
                if (typed != null
                        && response.getStatus() == 200
                        && headers.size() == 1
                        && header.getValue().size() == 1) {
                    return typed;
                }
                fields.add(header.getKey());
                fields.add(typed != null ? typed.value(0) : textOf(value));
            }
        }
        return ResponseHead.mended(response.getStatus(), reason, fields);
    }

    /** Null for a type that has capitals, since types are equal whatever their case, and are sent as they are spelt. */
    private @Nullable ResponseHead plainOk(MediaType type) {
        if (!isLowerCase(type.getType()) || !isLowerCase(type.getSubtype())) {
            return null;
        }
        ResponseHead head = plainOk.get(type);
        if (head == null) {
            head = ResponseHead.of(200, HttpHeaders.CONTENT_TYPE, textOf(type));
            if (plainOk.size() < MAX_REMEMBERED) {
                plainOk.put(type, head);
            }
        }
        return head;
    }

    private static boolean isLowerCase(String text) {
        return text.equals(text.toLowerCase(Locale.ROOT));
    }

    private String textOf(@Nullable Object value) {
        return value instanceof String text
                ? text
                : value == null ? "[null]" : HeaderUtils.asString(value, configuration);
    }
}
