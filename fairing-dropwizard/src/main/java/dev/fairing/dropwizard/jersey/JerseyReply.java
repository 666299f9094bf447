package dev.fairing.dropwizard.jersey;

import com.fasterxml.jackson.jakarta.rs.cfg.ObjectWriterInjector;
import dev.fairing.core.engine.Reply;
import dev.fairing.core.exchange.ResponseHead;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import org.glassfish.jersey.message.internal.OutboundJaxrsResponse;
import org.glassfish.jersey.message.internal.OutboundMessageContext;
import org.glassfish.jersey.server.ContainerResponse;
import org.glassfish.jersey.server.internal.process.MappableException;
import org.jspecify.annotations.Nullable;

/** A reply as Jersey's {@link ContainerResponse}, written by Jersey's entity workers. */
final class JerseyReply implements Reply {
    private final JerseySession session;
    private final HostedResponse response;
    /** Null unless the reply is the method's own. */
    private final @Nullable LinkedMethod source;

    private boolean written;

    /** It copies the response, which may be a constant that requests share. */
    static JerseyReply of(JerseySession session, Response response, @Nullable LinkedMethod source) {
        OutboundMessageContext copy =
                new OutboundMessageContext(OutboundJaxrsResponse.from(response, session.runtime.configuration)
                        .getContext());
        copy.getHeaders().entrySet().forEach(header -> header.setValue(new ArrayList<>(header.getValue())));
        return new JerseyReply(session, response.getStatusInfo(), copy, source);
    }

    static JerseyReply of(
            JerseySession session, Response.Status status, @Nullable Object entity, @Nullable LinkedMethod source) {
        OutboundMessageContext message = new OutboundMessageContext(session.runtime.configuration);
        message.setEntity(entity);
        return new JerseyReply(session, status, message, source);
    }

    private JerseyReply(
            JerseySession session,
            Response.StatusType status,
            OutboundMessageContext message,
            @Nullable LinkedMethod source) {
        this.session = session;
        this.response = new HostedResponse(session.requestContext(), new OutboundJaxrsResponse(status, message));
        this.source = source;
    }

    @Override
    public ContainerResponse context() {
        return response;
    }

    @Override
    public int heldBytes() {
        return session.runtime.heldBytes;
    }

    @Override
    public void complete() {
        if (source != null) {
            source.describe(response);
        }
        session.complete(response);
    }

    @Override
    public int entityReads() {
        return response.entityReads;
    }

    @Override
    public boolean sendItself() {
        resolveLocation();
        written = !response.hasEntity();
        if (response.hasEntity()) {
            return false;
        }
        if (response.getStatus() >= 400 && session.runtime.errorPages) {
            session.exchange.sendError(
                    session.runtime.heads.of(response, response.getStatusInfo().getReasonPhrase()));
        } else {
            session.exchange.sendWithoutEntity(head());
        }
        return true;
    }

    @Override
    public boolean flushCommits() {
        return response.isChunked();
    }

    @Override
    public void writeEntity() throws IOException {

        // The writer of a large entity is stopped once the head of a reply to HEAD is out.
        written = session.requestContext().getMethod().equals(HttpMethod.HEAD);
        try {
            session.writing().write(response);
        } catch (MappableException failure) {
            if (failure.getCause() instanceof IOException) {
                session.writeFailed();
            }
            throw failure;
        } catch (Error failure) {
            // Jersey's interceptor has done the same for any exception.
            throw new MappableException(failure);
        }
        written = true;
    }

    /** A filter may have left a modifier for Jackson's writer, and the thread's next reply must not find it. */
    @Override
    public void skipWriter() {
        ObjectWriterInjector.getAndClear();
    }

    @Override
    public void writeSerialized(StreamingOutput body) throws IOException {

        written = session.requestContext().getMethod().equals(HttpMethod.HEAD);
        body.write(response.getEntityStream());
        written = true;
    }

    @Override
    public RuntimeException asThrownByWriter(RuntimeException failure) {
        return failure instanceof WebApplicationException ? failure : new MappableException(failure);
    }

    @Override
    public boolean continuesLater(Closeable end) throws IOException {
        if (response.isChunked()) {
            Chunks.begin(session, response, end);
        }
        return response.isChunked();
    }

    @Override
    public ResponseHead head() {
        resolveLocation();
        return session.runtime.heads.of(response, null);
    }

    void resolveLocation() {
        URI location = response.getHeaders().containsKey(HttpHeaders.LOCATION) ? response.getLocation() : null;
        if (location != null && !location.isAbsolute()) {
            response.getHeaders()
                    .putSingle(
                            HttpHeaders.LOCATION,
                            session.requestContext().getBaseUri().resolve(location));
        }
    }

    boolean wasWritten() {
        return written;
    }
}
