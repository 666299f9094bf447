package dev.fairing.dropwizard.requestlog;

import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.core.exchange.RouteName;
import java.util.Objects;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.jspecify.annotations.Nullable;

/** A request that Jetty has finished, with the values that Dropwizard's log would take from it. */
record JettyExchange(Request request, Response response) implements FinishedExchange {
    @Override
    public String remoteAddress() {
        return Request.getRemoteAddr(request);
    }

    @Override
    public int localPort() {
        return Request.getLocalPort(request);
    }

    @Override
    public String method() {
        return request.getMethod();
    }

    @Override
    public String target() {
        return Objects.requireNonNullElse(request.getHttpURI().getPathQuery(), "-");
    }

    @Override
    public String protocol() {
        return request.getConnectionMetaData().getProtocol();
    }

    @Override
    public @Nullable String requestHeader(String name) {
        return request.getHeaders().get(name);
    }

    @Override
    public @Nullable String responseHeader(String name) {
        return response.getHeaders().get(name);
    }

    /** Dropwizard 5 logs no user. */
    @Override
    public @Nullable String user() {
        return null;
    }

    @Override
    public @Nullable RouteName route() {
        return null;
    }

    @Override
    public int status() {
        return response.getStatus();
    }

    @Override
    public long bodyBytes() {
        return Math.max(0, Response.getContentBytesWritten(response));
    }

    @Override
    public long startMillis() {
        return Request.getTimeStamp(request);
    }

    @Override
    public long durationNanos() {
        return System.nanoTime() - request.getBeginNanoTime();
    }
}
