package dev.fairing.dropwizard.jersey;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.Exchange;
import jakarta.ws.rs.container.ConnectionCallback;
import jakarta.ws.rs.container.TimeoutHandler;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.TimeUnit;
import org.glassfish.jersey.process.internal.RequestContext;
import org.glassfish.jersey.process.internal.RequestScope;
import org.glassfish.jersey.server.ChunkedOutput;
import org.glassfish.jersey.server.ContainerRequest;
import org.glassfish.jersey.server.ContainerResponse;
import org.glassfish.jersey.server.spi.ContainerResponseWriter;

/**
 * Connects a {@link ChunkedOutput} to its exchange. Any method can put one in a Response, so it cannot be left to
 * Jersey's lane. It writes to the entity stream from the application's threads, and tells this class when it is closed.
 */
final class Chunks implements ContainerResponseWriter {
    private static final MethodHandle SET_CONTEXT = Internals.method(
            ChunkedOutput.class.getName(),
            "setContext",
            RequestScope.class,
            RequestContext.class,
            ContainerRequest.class,
            ContainerResponse.class,
            ConnectionCallback.class);

    private final Exchange exchange;
    private final Closeable end;

    private Chunks(Exchange exchange, Closeable end) {
        this.exchange = exchange;
        this.end = end;
    }

    /** Makes a missing internal show at start-up. */
    static void requireLinked() {
        requireNonNull(SET_CONTEXT);
    }

    static void begin(JerseySession session, ContainerResponse response, Closeable end) throws IOException {
        session.exchange.suspend();
        // It also commits the stream that Jersey would have written to.
        response.setStreamProvider(length -> OutputStream.nullOutputStream());
        response.getEntityStream().flush();
        session.requestContext().setWriter(new Chunks(session.exchange, end));
        RequestScope scope = session.runtime.scopes.scope;
        ConnectionCallback onFailure = unused -> session.writeFailed();
        try {
            SET_CONTEXT.invokeWithArguments(
                    response.getEntity(),
                    scope,
                    scope.referenceCurrent(),
                    session.requestContext(),
                    response,
                    onFailure);
        } catch (Throwable e) {
            throw new IOException("The first chunks could not be written", e);
        }
    }

    @Override
    public void commit() {
        try {
            end.close();
        } catch (IOException clientGone) {
            exchange.abort();
        }
    }

    @Override
    public void failure(Throwable error) {
        exchange.abort();
    }

    @Override
    public boolean enableResponseBuffering() {
        return false;
    }

    @Override
    public OutputStream writeResponseStatusAndHeaders(long length, ContainerResponse response) {
        throw new IllegalStateException("The head of this reply has been sent");
    }

    @Override
    public boolean suspend(long time, TimeUnit unit, TimeoutHandler handler) {
        return false;
    }

    @Override
    public void setSuspendTimeout(long time, TimeUnit unit) {
        throw new IllegalStateException("The head of this reply has been sent");
    }
}
