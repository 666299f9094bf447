package dev.fairing.dropwizard.direct;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.ResponseHead;
import jakarta.ws.rs.core.HttpHeaders;
import org.eclipse.jetty.http.HttpField;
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

/** Applies Dropwizard's {@code gzip} key to direct replies. It reads the settings from Jetty's handler, whose code compresses. */
@SuppressWarnings("removal") // Dropwizard 5 compresses with GzipHandler.
final class DirectGzip {
    private final @Nullable GzipHandler handler;
    private final MimeTypes types;
    private final IncludeExclude<String> methods = new IncludeExclude<>();
    private final IncludeExclude<String> paths = new IncludeExclude<>(PathSpecSet.class);

    /** @param handler null if gzip is off */
    DirectGzip(@Nullable GzipHandler handler, MimeTypes types) {
        this.handler = handler;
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
        GzipHandler settings = requireNonNull(handler);
        if (length == 0
                || length < settings.getMinGzipSize()
                || head.status() == 204
                || head.status() == 205
                || head.status() >= 300) {
            return false;
        }
        String type = head.header(HttpHeaders.CONTENT_TYPE);
        return acceptsGzip(request)
                && head.header(HttpHeaders.CONTENT_ENCODING) == null
                && (type == null || settings.isMimeTypeDeflatable(HttpField.getValueParameters(type, null)));
    }

    /** Gives a request that {@link #varies} to the context, with a response that compresses if the client accepts that. */
    boolean handle(Handler context, Request request, Response response, Callback callback) throws Exception {
        HttpField vary = vary();
        if (vary != null) {
            // No customizer of the direct lane adds a Vary of its own.
            response.getHeaders().add(vary);
        }
        if (!acceptsGzip(request)) {
            return context.handle(request, response, callback);
        }
        GzipResponseAndCallback compressing = new GzipResponseAndCallback(handler, request, response, callback);
        return context.handle(request, compressing, compressing);
    }

    /** Of several such headers, Jetty heeds the first. */
    private static boolean acceptsGzip(Request request) {
        HttpField accepted = request.getHeaders().getField(HttpHeader.ACCEPT_ENCODING);
        return accepted != null && accepted.contains("gzip");
    }
}
