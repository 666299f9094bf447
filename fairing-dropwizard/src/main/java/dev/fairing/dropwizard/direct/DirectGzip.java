package dev.fairing.dropwizard.direct;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.dropwizard.bridge.JettyFields;
import dev.fairing.dropwizard.bridge.WireStream;
import dev.fairing.dropwizard.gzip.QuickGzip;
import jakarta.ws.rs.core.HttpHeaders;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.http.pathmap.PathSpecSet;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.gzip.GzipHandler;
import org.eclipse.jetty.server.handler.gzip.GzipResponseAndCallback;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.IncludeExclude;
import org.jspecify.annotations.Nullable;

/** Applies Dropwizard's {@code gzip} key to direct replies. It reads the settings from Jetty's handler. */
@SuppressWarnings("removal") // Dropwizard 5 compresses with GzipHandler.
final class DirectGzip {
    private final @Nullable GzipHandler handler;
    private final @Nullable QuickGzip quick;
    private final MimeTypes types;
    private final IncludeExclude<String> methods = new IncludeExclude<>();
    private final IncludeExclude<String> paths = new IncludeExclude<>(PathSpecSet.class);

    /** @param handler null if gzip is off */
    DirectGzip(@Nullable GzipHandler handler, MimeTypes types) {
        this.handler = handler;
        this.quick = handler == null ? null : QuickGzip.in(handler);
        this.types = types;
        if (handler != null) {
            methods.include(handler.getIncludedMethods());
            methods.exclude(handler.getExcludedMethods());
            paths.include(handler.getIncludedPaths());
            paths.exclude(handler.getExcludedPaths());
        }
    }

    /** The header for a reply that {@link #varies}, if the handler adds one. */
    @Nullable
    HttpField vary() {
        return handler == null ? null : handler.getVary();
    }

    /** Whether the reply to a request depends on its Accept-Encoding. */
    boolean varies(String method, String canonicalPath) {
        if (handler == null || !methods.test(method) || !paths.test(canonicalPath)) {
            return false;
        }
        String byExtension = canonicalPath.indexOf('.') < 0 ? null : types.getMimeByExtension(canonicalPath);
        return byExtension == null || handler.isMimeTypeDeflatable(HttpField.getValueParameters(byExtension, null));
    }

    /** Whether a whole reply is to be compressed, for a request that {@link #varies}. */
    boolean compresses(Request request, ResponseHead head, long length) {
        return QuickGzip.compresses(
                        requireNonNull(handler),
                        head.status(),
                        head.header(HttpHeaders.CONTENT_TYPE),
                        head.header(HttpHeaders.CONTENT_ENCODING),
                        length)
                && acceptsGzip(request);
    }

    /** Whether a whole reply can be compressed without Jetty's handler. */
    boolean isQuick() {
        return quick != null;
    }

    /** The head for the compressed form of a reply. */
    static ResponseHead marked(ResponseHead plain) {
        HttpFields.Mutable headers = HttpFields.build(plain.size() + 1);
        for (int i = 0; i < plain.size(); i++) {
            headers.add(plain.name(i), plain.value(i));
        }
        QuickGzip.mark(headers);
        return JettyFields.headOf(plain.status(), headers);
    }

    /** Gives a request that {@link #varies} to the context, with a response that compresses if the client accepts that. */
    boolean handle(Handler context, Request request, Response response, Callback callback, WireStream wire)
            throws Exception {
        HttpField vary = vary();
        if (vary != null) {
            // No customizer of the direct lane adds a Vary of its own.
            response.getHeaders().add(vary);
        }
        if (!acceptsGzip(request)) {
            return context.handle(request, response, callback);
        }
        GzipResponseAndCallback compressing = new GzipResponseAndCallback(handler, request, response, callback);
        return quick == null
                ? context.handle(request, compressing, compressing)
                : quick.handle(context, request, compressing, compressing, wire::holdHead);
    }

    /** Of several such headers, Jetty heeds the first. */
    static boolean acceptsGzip(Request request) {
        HttpField accepted = request.getHeaders().getField(HttpHeader.ACCEPT_ENCODING);
        return accepted != null && accepted.contains("gzip");
    }
}
