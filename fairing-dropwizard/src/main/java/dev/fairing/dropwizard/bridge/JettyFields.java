package dev.fairing.dropwizard.bridge;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ResponseHead;
import jakarta.ws.rs.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpParser;
import org.eclipse.jetty.http.MimeTypes;

/** Where Jetty's parser and generator spell a header in their own way. */
public final class JettyFields {
    /** The usual type of a request's body, which is spared the search. */
    private static final HttpField JSON = MimeTypes.Type.APPLICATION_JSON.getContentTypeField();

    private JettyFields() {}

    /** The headers of a request. */
    public static HttpFields of(Exchange wire) {
        HttpFields.Mutable fields = HttpFields.build();
        wire.forEachHeader((name, value) -> fields.add(spell(name, value)));
        return fields.asImmutable();
    }

    /** A request header with a well-known name, or a well-known media type, gets Jetty's letter case. */
    private static HttpField spell(String name, String value) {
        HttpHeader known = HttpHeader.CACHE.get(name);
        if (known == null) {
            return new HttpField(null, name, value);
        }
        return known == HttpHeader.CONTENT_TYPE ? contentType(value) : new HttpField(known, value);
    }

    private static HttpField contentType(String value) {
        if (value.equals(JSON.getValue())) {
            return JSON;
        }
        HttpField cached = HttpParser.CACHE.get(HttpHeader.CONTENT_TYPE.asString() + ": " + value);
        return cached != null && value.equalsIgnoreCase(cached.getValue())
                ? cached
                : new HttpField(HttpHeader.CONTENT_TYPE, value);
    }

    /** Jetty gives an empty reply a length of 0 even where HTTP leaves that open. */
    public static void send(Exchange wire, ResponseHead head, byte[] body, int length) {
        boolean open = length == 0
                && head.declaredLength() < 0
                && (head.status() == 304
                        || (head.status() != 204 && wire.method().equals(HttpMethod.HEAD)));
        wire.send(open ? head.withLength(0) : head, body, length);
    }

    /** The head of a reply. */
    public static ResponseHead headOf(int status, HttpFields headers) {
        List<String> fields = new ArrayList<>(2 * headers.size());
        for (HttpField field : headers) {
            fields.add(field.getName());
            fields.add(Objects.requireNonNullElse(field.getValue(), ""));
        }
        return ResponseHead.mended(status, null, fields);
    }

    /** The bytes that the headers of a reply take. */
    public static int sizeOf(ResponseHead head) {
        int size = 0;
        for (int i = 0; i < head.size(); i++) {
            size += head.name(i).length() + head.value(i).length() + ": \r\n".length();
        }
        return size;
    }
}
