package dev.fairing.standalone.runtime.headers;

import jakarta.ws.rs.core.MediaType;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Media types, as in RFC 9110 section 8.3.1. */
final class MediaTypeFormat {
    private MediaTypeFormat() {}

    static MediaType parse(String text) {
        // Resources name these on every request, and a MediaType is dear to construct.
        return switch (text) {
            case MediaType.APPLICATION_JSON -> MediaType.APPLICATION_JSON_TYPE;
            case MediaType.TEXT_PLAIN -> MediaType.TEXT_PLAIN_TYPE;
            case MediaType.WILDCARD -> MediaType.WILDCARD_TYPE;
            default -> read(new HeaderReader("media type", text));
        };
    }

    private static MediaType read(HeaderReader reader) {
        String type = reader.token();
        reader.expect('/');
        String subtype = reader.token();
        Map<String, String> parameters = new HashMap<>();
        while (reader.nextMember(';')) {
            String name = reader.token().toLowerCase(Locale.ROOT);
            reader.expect('=');
            parameters.put(name, reader.tokenOrQuoted());
        }
        return new MediaType(type, subtype, parameters);
    }

    static String print(MediaType type) {
        StringBuilder out = new StringBuilder(48)
                .append(Syntax.token("media type", type.getType()))
                .append('/')
                .append(Syntax.token("media subtype", type.getSubtype()));
        type.getParameters()
                .forEach((name, value) -> out.append(';')
                        .append(Syntax.token("media type parameter name", name))
                        .append('=')
                        .append(Syntax.tokenOrQuoted("media type parameter", Objects.toString(value, ""))));
        return out.toString();
    }
}
