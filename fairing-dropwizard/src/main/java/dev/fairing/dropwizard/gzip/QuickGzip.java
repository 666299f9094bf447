package dev.fairing.dropwizard.gzip;

import dev.fairing.content.coding.WholeGzip;
import io.dropwizard.jetty.GzipHandlerFactory;
import java.util.zip.Deflater;
import org.eclipse.jetty.http.CompressedContentFormat;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.gzip.GzipHandler;
import org.eclipse.jetty.server.handler.gzip.GzipResponseAndCallback;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Stands just inside Jetty's gzip handler, and compresses the replies that {@link WholeGzip} can. Jetty leaves those alone,
 * since they have a Content-Encoding by then, and compresses all others as before.
 */
@SuppressWarnings("removal") // Dropwizard 5 compresses with GzipHandler.
public final class QuickGzip extends Handler.Wrapper {
    private final GzipHandler settings;

    private QuickGzip(GzipHandler settings) {
        this.settings = settings;
    }

    /** For a server that is about to start. A level that the user has chosen is left to Jetty, which keeps its size. */
    public static void install(GzipHandler jettys, GzipHandlerFactory factory) {
        if (factory.getDeflateCompressionLevel() == Deflater.DEFAULT_COMPRESSION
                && in(jettys) == null
                && WholeGzip.isAvailable()) {
            jettys.insertHandler(new QuickGzip(jettys));
        }
    }

    /** Null if it has not been installed. */
    public static @Nullable QuickGzip in(GzipHandler jettys) {
        return jettys.getHandler() instanceof QuickGzip quick ? quick : null;
    }

    /**
     * Whether Jetty's handler compresses a reply, given a request whose method, path and Accept-Encoding allow that.
     *
     * @param status 0 if none has been set
     * @param length negative if it is not known yet
     */
    public static boolean compresses(
            GzipHandler settings, int status, @Nullable String type, @Nullable String encoding, long length) {
        return (status == 0 || (status >= 200 && status < 300 && status != 204 && status != 205))
                && (length < 0 || (length > 0 && length >= settings.getMinGzipSize()))
                && encoding == null
                && (type == null || settings.isMimeTypeDeflatable(HttpField.getValueParameters(type, null)));
    }

    /** Whether a response is that of Jetty's gzip handler or of this one, so that no other handler sees the plain body. */
    public static boolean isNext(Response response) {
        return response instanceof QuickGzipResponse || response instanceof GzipResponseAndCallback;
    }

    /** Gives a compressed reply the headers that Jetty's handler would. */
    public static void mark(HttpFields.Mutable headers) {
        headers.put(CompressedContentFormat.GZIP.getContentEncoding());
        headers.remove(HttpHeader.CONTENT_LENGTH);
        String tag = headers.get(HttpHeader.ETAG);
        if (tag != null) {
            headers.put(HttpHeader.ETAG, CompressedContentFormat.GZIP.etag(tag));
        }
    }

    /**
     * Says that the next writes to a response are all of an entity of this length, and follow at once. Without that, only a
     * body that comes in a single write is known to be whole.
     */
    public static void expect(Response response, int length) {
        QuickGzipResponse quick = Response.as(response, QuickGzipResponse.class);
        if (quick != null) {
            quick.expect(length);
        }
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        return response instanceof GzipResponseAndCallback
                ? handle(getHandler(), request, response, callback, () -> {})
                : super.handle(request, response, callback);
    }

    /**
     * Gives a request to a handler, with a response that compresses.
     *
     * @param jettys the response of Jetty's gzip handler
     * @param beforeBareHead is told when the next write is a head whose body will follow in one piece
     */
    public boolean handle(Handler next, Request request, Response jettys, Callback callback, Runnable beforeBareHead)
            throws Exception {
        QuickGzipResponse quick = new QuickGzipResponse(settings, request, jettys, callback, beforeBareHead);
        try {
            return next.handle(request, quick, quick);
        } catch (Throwable failure) {
            quick.release();
            throw failure;
        }
    }
}
