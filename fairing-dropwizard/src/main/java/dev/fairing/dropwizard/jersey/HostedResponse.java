package dev.fairing.dropwizard.jersey;

import jakarta.ws.rs.core.Response;
import java.lang.reflect.Type;
import org.glassfish.jersey.message.internal.OutboundMessageContext;
import org.glassfish.jersey.server.ContainerRequest;
import org.glassfish.jersey.server.ContainerResponse;
import org.jspecify.annotations.Nullable;

/** Jersey's response, which counts how often it is asked for its entity. See {@link dev.fairing.core.engine.Reply#entityReads}. */
final class HostedResponse extends ContainerResponse {
    int entityReads;

    HostedResponse(ContainerRequest request, Response response) {
        super(request, response);
    }

    @Override
    public @Nullable Object getEntity() {
        entityReads++;
        return super.getEntity();
    }

    @Override
    public @Nullable Class<?> getEntityClass() {
        entityReads++;
        return super.getEntityClass();
    }

    @Override
    public @Nullable Type getEntityType() {
        entityReads++;
        return super.getEntityType();
    }

    @Override
    public OutboundMessageContext getWrappedMessageContext() {
        entityReads++;
        return super.getWrappedMessageContext();
    }
}
