package dev.fairing.dropwizard.connector;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ResponseHead;
import jakarta.ws.rs.HttpMethod;
import java.util.function.BiConsumer;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpParser;

/** Where Jetty's parser and generator spell a header in their own way. */
final class JettyFields {
    private JettyFields() {}

    /** A request header with a well-known name, or a well-known media type, gets Jetty's letter case. */
    static void spell(String name, String value, BiConsumer<String, String> action) {
        HttpHeader known = HttpHeader.CACHE.get(name);
        HttpField cached =
                known == HttpHeader.CONTENT_TYPE ? HttpParser.CACHE.get(known.asString() + ": " + value) : null;
        action.accept(
                known == null ? name : known.asString(),
                cached != null && value.equalsIgnoreCase(cached.getValue()) ? cached.getValue() : value);
    }

    /** Jetty gives an empty reply a length of 0 even where HTTP leaves that open. */
    static void send(Exchange wire, ResponseHead head, byte[] body, int length) {
        boolean open = length == 0
                && head.declaredLength() < 0
                && (head.status() == 304
                        || (head.status() != 204 && wire.method().equals(HttpMethod.HEAD)));
        wire.send(open ? head.withLength(0) : head, body, length);
    }
}
