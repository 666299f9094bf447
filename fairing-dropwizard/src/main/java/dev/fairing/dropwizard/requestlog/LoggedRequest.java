package dev.fairing.dropwizard.requestlog;

import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.core.exchange.RouteName;
import java.util.Objects;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Fields;
import org.eclipse.jetty.util.UrlEncoded;
import org.jspecify.annotations.Nullable;

/** A finished request, with the values that Dropwizard's log would take from Jetty's objects. */
public class LoggedRequest implements FinishedExchange {
    private final Request request;
    private final Response response;
    private final long bodyBytes;
    private final long durationNanos;

    protected LoggedRequest(Request request, Response response, long bodyBytes, long durationNanos) {
        this.request = request;
        this.response = response;
        this.bodyBytes = bodyBytes;
        this.durationNanos = durationNanos;
    }

    static LoggedRequest of(Request request, Response response) {
        return new LoggedRequest(
                request,
                response,
                Math.max(0, Response.getContentBytesWritten(response)),
                System.nanoTime() - request.getBeginNanoTime());
    }

    final HttpFields requestFields() {
        return request.getHeaders();
    }

    final HttpFields responseFields() {
        return response.getHeaders();
    }

    final @Nullable String serverName() {
        return Request.getServerName(request);
    }

    /** It is empty if the query cannot be decoded. */
    final Fields queryParameters() {
        Fields parameters = new Fields(true);
        String query = request.getHttpURI().getQuery();
        try {
            if (query != null && !query.isBlank()) {
                UrlEncoded.decodeUtf8To(query, 0, query.length(), parameters);
            }
            return parameters;
        } catch (IllegalArgumentException malformed) {
            return Fields.EMPTY;
        }
    }

    protected @Nullable Object attribute(String name) {
        return request.getAttribute(name);
    }

    /** Dropwizard joins the lines of a header that stands more than once. */
    private static @Nullable String joined(HttpFields fields, String name) {
        String joined = null;
        for (int i = 0; i < fields.size(); i++) {
            HttpField field = fields.getField(i);
            if (field.is(name)) {
                joined = joined == null ? field.getValue() : joined + "," + field.getValue();
            }
        }
        return joined;
    }

    @Override
    public @Nullable String requestHeader(String name) {
        return joined(requestFields(), name);
    }

    @Override
    public @Nullable String responseHeader(String name) {
        return joined(responseFields(), name);
    }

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
        return bodyBytes;
    }

    @Override
    public long startMillis() {
        return Request.getTimeStamp(request);
    }

    @Override
    public long durationNanos() {
        return durationNanos;
    }
}
