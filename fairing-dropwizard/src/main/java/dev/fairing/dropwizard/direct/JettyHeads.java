package dev.fairing.dropwizard.direct;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.dropwizard.bridge.JettyFields;
import jakarta.ws.rs.core.HttpHeaders;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.internal.ResponseHttpFields;
import org.jspecify.annotations.Nullable;

/** Gives the head of a reply what Jetty and its handlers would: their headers, and their spelling of a media type. */
final class JettyHeads {
    /** Room for the status line, the date, the framing and the server's own headers. */
    private static final int MARGIN = 256;

    private static final HttpField SERVER =
            new ResponseHttpFields.PersistentPreEncodedHttpField(HttpHeader.SERVER, HttpConfiguration.SERVER_VERSION);
    private static final HttpField POWERED_BY = new ResponseHttpFields.PersistentPreEncodedHttpField(
            HttpHeader.X_POWERED_BY, HttpConfiguration.SERVER_VERSION);

    private record Made(ResponseHead from, boolean varies, ResponseHead head) {}

    private final HttpConfiguration http;
    private final @Nullable HttpField vary;

    /** A route's usual head is one object, and most services have one or two of those. */
    private volatile @Nullable Made last;

    JettyHeads(HttpConfiguration http, @Nullable HttpField vary) {
        this.http = http;
        this.vary = vary;
    }

    /** Adds the headers that name the server. A response keeps them even when it is reset. */
    void addServersOwn(HttpFields.Mutable headers) {
        if (http.getSendServerVersion()) {
            headers.add(SERVER);
        }
        if (http.getSendXPoweredBy()) {
            headers.add(POWERED_BY);
        }
    }

    /**
     * The head that the short cut sends for the engine's. The transport adds the date.
     *
     * @param added the headers of the connector's customizers
     * @param varies whether the request is one whose reply might be compressed
     */
    @SuppressWarnings("ReferenceEquality")
    ResponseHead complete(ResponseHead from, HttpFields added, boolean varies) {
        Made known = last;
        if (added.size() == 0 && known != null && known.from == from && known.varies == varies) {
            return known.head;
        }
        ResponseHead head = make(from, added, varies);
        if (added.size() == 0 && from.size() <= 1) {
            last = new Made(from, varies, head);
        }
        return head;
    }

    private ResponseHead make(ResponseHead from, HttpFields added, boolean varies) {
        HttpFields.Mutable first = HttpFields.build(4);
        addServersOwn(first);
        first.add(added);
        if (varies && vary != null) {
            first.add(vary);
        }
        List<String> fields = new ArrayList<>(2 * (first.size() + from.size()));
        for (HttpField field : first) {
            // A header of the resource's replaces one of the same name.
            if (from.header(field.getName()) == null) {
                Collections.addAll(fields, field.getName(), field.getValue());
            }
        }
        for (int i = 0; i < from.size(); i++) {
            MimeTypes.Type known =
                    from.name(i).equalsIgnoreCase(HttpHeaders.CONTENT_TYPE) ? MimeTypes.CACHE.get(from.value(i)) : null;
            Collections.addAll(
                    fields,
                    from.name(i),
                    known == null ? from.value(i) : known.getContentTypeField().getValue());
        }
        return ResponseHead.mended(from.status(), null, fields).withLength(from.declaredLength());
    }

    /** Whether a head and further headers are near or past {@code maxResponseHeaderSize}, so that Jetty should judge them. */
    boolean mayBeTooLarge(ResponseHead head, HttpFields more) {
        int size = JettyFields.sizeOf(head) + MARGIN;
        for (int i = 0; i < more.size(); i++) {
            size += more.getField(i).toString().length() + "\r\n".length();
        }
        return size > http.getResponseHeaderSize();
    }
}
