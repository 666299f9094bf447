package dev.fairing.dropwizard.bridge;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ResponseHead;
import jakarta.ws.rs.HttpMethod;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpParser;

/** Where Jetty's parser and generator spell a header in their own way. */
public final class JettyFields {
    private JettyFields() {}

    /** The headers of a request. */
    static HttpFields of(Exchange wire) {
        HttpFields.Mutable fields = HttpFields.build();
        wire.forEachHeader((name, value) -> fields.add(spell(name, value)));
        return fields.asImmutable();
    }

    /** A request header with a well-known name, or a well-known media type, gets Jetty's letter case. */
    public static HttpField spell(String name, String value) {
        HttpHeader known = HttpHeader.CACHE.get(name);
        HttpField cached =
                known == HttpHeader.CONTENT_TYPE ? HttpParser.CACHE.get(known.asString() + ": " + value) : null;
        return cached != null && value.equalsIgnoreCase(cached.getValue())
                ? cached
                : new HttpField(known, known == null ? name : known.asString(), value);
    }

    /** Jetty gives an empty reply a length of 0 even where HTTP leaves that open. */
    public static void send(Exchange wire, ResponseHead head, byte[] body, int length) {
        boolean open = length == 0
                && head.declaredLength() < 0
                && (head.status() == 304
                        || (head.status() != 204 && wire.method().equals(HttpMethod.HEAD)));
        wire.send(open ? head.withLength(0) : head, body, length);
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
