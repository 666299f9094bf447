package dev.fairing.dropwizard.servlet;

import static java.util.Objects.requireNonNull;

import dev.fairing.cache.routes.RequestFacts;
import dev.fairing.content.coding.Coding;
import dev.fairing.content.stored.Compressor;
import dev.fairing.dropwizard.gzip.QuickGzip;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.InputStream;
import java.security.cert.Certificate;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.http.CompressedContentFormat;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.handler.gzip.GzipHandler;
import org.jspecify.annotations.Nullable;

/** A request inside Dropwizard, as the reply cache needs it. Asking for a fact never makes it leave the short cut. */
@SuppressWarnings("removal") // Dropwizard 5 compresses with GzipHandler.
final class ServletFacts implements RequestFacts, Compressor {
    private final @Nullable DirectAccess direct;
    private final Supplier<@Nullable ServletReply> reply;
    private final InputStream body;
    private final @Nullable GzipHandler gzip;

    /** Jetty's request, beneath the wrappers of any servlet filter. */
    private final Request jettys;

    /** @param reply gives null while the request is on the short cut */
    ServletFacts(
            @Nullable DirectAccess direct,
            Supplier<@Nullable ServletReply> reply,
            InputStream body,
            @Nullable GzipHandler gzip) {
        this.direct = direct;
        this.reply = reply;
        this.body = body;
        this.gzip = gzip;
        this.jettys = direct != null ? direct.request() : inContext(requireNonNull(reply.get()));
    }

    private static ServletContextRequest inContext(ServletReply reply) {
        return ServletContextRequest.getServletContextRequest(reply.request);
    }

    @Override
    public long startNanos() {
        return direct != null ? direct.startNanos() : jettys.getBeginNanoTime();
    }

    @Override
    public String sentUri() {
        return Request.unWrap(jettys).getHttpURI().asString();
    }

    @Override
    public void forEachSentHeader(BiConsumer<String, String> action) {
        Request.unWrap(jettys).getHeaders().forEach(field -> action.accept(field.getName(), field.getValue()));
    }

    @Override
    public boolean hasBody() {
        if (direct != null) {
            return direct.wire().bodyLength() != 0;
        }
        Request sent = Request.unWrap(jettys);
        if (sent.getLength() > 0 || sent.getHeaders().contains(HttpHeader.TRANSFER_ENCODING)) {
            return true;
        }
        // In HTTP/2 no header need announce a body.
        return sent.getConnectionMetaData().getHttpVersion() == HttpVersion.HTTP_2
                && (Request.getContentBytesRead(sent) > 0 || ((ServletBody) body).peek());
    }

    @Override
    public @Nullable Certificate clientCertificate() {
        EndPoint.SslSessionData tls = jettys.isSecure()
                        || Request.unWrap(jettys).isSecure()
                ? jettys.getConnectionMetaData().getConnection().getEndPoint().getSslSessionData()
                : null;
        Certificate[] chain = tls == null ? null : tls.peerCertificates();
        return chain == null || chain.length == 0 ? null : chain[0];
    }

    @Override
    public String clientAddress() {
        ServletReply open = reply.get();
        return open == null ? Request.getRemoteAddr(jettys) : open.request.getRemoteAddr();
    }

    @Override
    public List<String> outerReplyHeader(String name) {
        ServletReply open = reply.get();
        return open == null ? List.of() : List.copyOf(open.response.getHeaders(name));
    }

    @Override
    public boolean sendsBodyAsWritten() {
        ServletReply open = reply.get();
        return open == null
                || (open.isUntouched()
                        && !open.response.containsHeader(HttpHeaders.ETAG)
                        && !open.response.containsHeader(HttpHeaders.CONTENT_ENCODING));
    }

    @Override
    public @Nullable Compressor compressor() {
        ServletReply open = reply.get();
        boolean compresses = open == null
                ? requireNonNull(direct).mayCompress()
                : QuickGzip.isNext(inContext(open).getServletContextResponse().getWrapped());
        return compresses && gzip != null ? this : null;
    }

    @Override
    public @Nullable Coding codingOf(ContainerResponseContext response, long length) {
        return QuickGzip.compresses(
                        requireNonNull(gzip),
                        response.getStatus(),
                        response.getHeaderString(HttpHeaders.CONTENT_TYPE),
                        null,
                        length)
                ? Coding.GZIP
                : null;
    }

    @Override
    public String mark(String tag, Coding coding) {
        return CompressedContentFormat.GZIP.etag(tag);
    }
}
