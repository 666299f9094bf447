package dev.fairing.dropwizard.direct;

import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.dropwizard.requestlog.FastRequestLog;
import dev.fairing.dropwizard.requestlog.LoggedRequest;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.RequestLog;
import org.eclipse.jetty.util.Attributes;
import org.jspecify.annotations.Nullable;

/**
 * Gives direct requests to the server's request log. The fast lines are those that Fairing formats. The slow lines are
 * those of Logback or of any other log, which may block and which takes Jetty's own objects.
 */
final class DirectLog {
    private DirectLog() {}

    static void writeFastLines(DirectLane lane, DirectRequest request, DirectResponse response, long nanos) {
        if (lane.connector.getServer().getRequestLog() instanceof FastRequestLog log) {
            log.onFinished(new FromWire(request, response, nanos));
        }
    }

    /** Logs a request that the transport has ended, with the transport's status. The application may still be at work. */
    static void writeCutOff(DirectLane lane, DirectRequest request, FinishedExchange finished) {
        DirectResponse cut = replyOf(lane, request, finished);
        writeFastLines(lane, request, cut, finished.durationNanos());
        writeSlowLines(lane, request, cut);
    }

    static DirectResponse replyOf(DirectLane lane, DirectRequest request, FinishedExchange finished) {
        DirectResponse reply = new DirectResponse(lane, request);
        reply.sentWhole(ResponseHead.of(finished.status()), finished.bodyBytes());
        return reply;
    }

    static boolean hasSlowLines(DirectLane lane) {
        return slowLog(lane) != null;
    }

    static void writeSlowLines(DirectLane lane, DirectRequest request, DirectResponse response) {
        RequestLog log = slowLog(lane);
        if (log != null) {
            new Replay(request, response).logTo(log, shown(request));
        }
    }

    private static @Nullable RequestLog slowLog(DirectLane lane) {
        RequestLog log = lane.connector.getServer().getRequestLog();
        return log instanceof FastRequestLog fast ? fast.remainder() : log;
    }

    /** A log can name the attributes that the servlet specification gives a TLS request. */
    private static Request shown(DirectRequest request) {
        Request customized = request.customized();
        if (!(customized.getAttribute(EndPoint.SslSessionData.ATTRIBUTE) instanceof EndPoint.SslSessionData tls)) {
            return customized;
        }
        Attributes attributes = new Attributes.Layer(customized);
        attributes.setAttribute(ServletContextRequest.SSL_CIPHER_SUITE, tls.cipherSuite());
        attributes.setAttribute(ServletContextRequest.SSL_KEY_SIZE, tls.keySize());
        attributes.setAttribute(ServletContextRequest.SSL_SESSION_ID, tls.sslSessionId());
        attributes.setAttribute(ServletContextRequest.PEER_CERTIFICATES, tls.peerCertificates());
        return new Request.AttributesWrapper(customized, attributes);
    }

    /** Takes the usual fields of a line from the transport, which spares the short cut making Jetty's URI and connection. */
    private static final class FromWire extends LoggedRequest {
        private final DirectRequest request;
        private final boolean asSent;

        FromWire(DirectRequest request, DirectResponse response, long nanos) {
            super(request.customized(), response, response.bytesWritten(), nanos);
            this.request = request;
            this.asSent = request.customized() == request;
        }

        /** Jetty spells an IPv6 address in its own way. */
        @Override
        public String remoteAddress() {
            String address = request.wire.peer().remoteAddress();
            return asSent && address.indexOf(':') < 0 ? address : super.remoteAddress();
        }

        @Override
        public String target() {
            return request.wire.target();
        }

        @Override
        public String protocol() {
            return request.wire.protocol();
        }

        @Override
        protected @Nullable Object attribute(String name) {
            return shown(request).getAttribute(name);
        }
    }
}
