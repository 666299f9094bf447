package dev.fairing.dropwizard.connector;

import dev.fairing.core.exchange.ResponseHead;
import jakarta.ws.rs.core.HttpHeaders;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.eclipse.jetty.http.CompressedContentFormat;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.server.HttpConfiguration;
import org.jspecify.annotations.Nullable;

/** Gives the head of a direct reply what Jetty and its handlers would: their headers, and their spelling of a media type. */
final class JettyHeads {
    private static final int STATUS_LINE_AND_FRAMING = 256;

    private record Made(ResponseHead from, boolean varies, ResponseHead head) {}

    private final HttpConfiguration http;
    /** A route's usual head is one object, and most services have one or two of those. */
    private volatile @Nullable Made last;

    JettyHeads(HttpConfiguration http) {
        this.http = http;
    }

    /** @param varies whether the request is one whose reply might be compressed */
    @SuppressWarnings("ReferenceEquality")
    ResponseHead plain(ResponseHead from, boolean varies) {
        Made known = last;
        if (known != null && known.from == from && known.varies == varies) {
            return known.head;
        }
        ResponseHead head = make(from, varies, false);
        if (from.size() <= 1) {
            last = new Made(from, varies, head);
        }
        return head;
    }

    ResponseHead compressed(ResponseHead from) {
        return make(from, true, true);
    }

    private ResponseHead make(ResponseHead from, boolean varies, boolean compressed) {
        List<String> fields = new ArrayList<>(2 * from.size() + 8);
        if (http.getSendServerVersion() && from.header("Server") == null) {
            Collections.addAll(fields, "Server", HttpConfiguration.SERVER_VERSION);
        }
        if (varies && from.header(HttpHeaders.VARY) == null) {
            Collections.addAll(fields, HttpHeaders.VARY, HttpHeaders.ACCEPT_ENCODING);
        }
        for (int i = 0; i < from.size(); i++) {
            String name = from.name(i);
            String value = from.value(i);
            if (name.equalsIgnoreCase(HttpHeaders.CONTENT_TYPE)) {
                MimeTypes.Type known = MimeTypes.CACHE.get(value);
                value = known == null ? value : known.getContentTypeField().getValue();
            } else if (compressed && name.equalsIgnoreCase(HttpHeaders.ETAG)) {
                value = CompressedContentFormat.GZIP.etag(value);
            }
            Collections.addAll(fields, name, value);
        }
        if (compressed) {
            Collections.addAll(fields, HttpHeaders.CONTENT_ENCODING, "gzip");
        } else if (from.declaredLength() >= 0) {
            Collections.addAll(fields, HttpHeaders.CONTENT_LENGTH, Long.toString(from.declaredLength()));
        }
        return new ResponseHead(from.status(), null, fields);
    }

    /** Whether the head is near or past {@code maxResponseHeaderSize}, so that Jetty should judge it. */
    boolean mayBeTooLarge(ResponseHead head) {
        return sizeOf(head) + STATUS_LINE_AND_FRAMING > http.getResponseHeaderSize();
    }

    static int sizeOf(ResponseHead head) {
        int size = 0;
        for (int i = 0; i < head.size(); i++) {
            size += head.name(i).length() + head.value(i).length() + ": \r\n".length();
        }
        return size;
    }
}
