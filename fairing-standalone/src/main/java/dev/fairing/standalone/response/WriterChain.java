package dev.fairing.standalone.response;

import static java.util.Objects.requireNonNull;

import dev.fairing.standalone.message.InterceptorChain;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.WriterInterceptor;
import jakarta.ws.rs.ext.WriterInterceptorContext;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a reply through its writer interceptors, and then its writer. */
final class WriterChain extends InterceptorChain implements WriterInterceptorContext {
    private final Iterator<WriterInterceptor> interceptors;
    private final FilterResponse reply;
    private final ApplicationReply end;
    private @Nullable Object entity;

    WriterChain(
            List<WriterInterceptor> interceptors,
            FilterResponse reply,
            ContainerRequestContext request,
            ApplicationReply end) {
        super(request, requireNonNull(reply.getEntityClass()), reply.entityType(), reply.getEntityAnnotations());
        this.interceptors = interceptors.iterator();
        this.reply = reply;
        this.end = end;
        this.entity = reply.getEntity();
    }

    @Override
    public void proceed() throws IOException {
        if (interceptors.hasNext()) {
            interceptors.next().aroundWriteTo(this);
        } else if (entity != null) {
            end.write(entity, getType(), getGenericType(), getAnnotations(), getMediaType());
        }
    }

    @Override
    public @Nullable Object getEntity() {
        return entity;
    }

    @Override
    public void setEntity(@Nullable Object entity) {
        this.entity = entity;
        if (entity != null && !getType().isInstance(entity)) {
            setType(entity.getClass());
            setGenericType(entity.getClass());
        }
    }

    @Override
    public OutputStream getOutputStream() {
        return reply.getEntityStream();
    }

    @Override
    public void setOutputStream(OutputStream stream) {
        reply.setEntityStream(stream);
    }

    @Override
    public MultivaluedMap<String, Object> getHeaders() {
        return reply.getHeaders();
    }

    @Override
    public MediaType getMediaType() {
        return Objects.requireNonNullElse(reply.getMediaType(), MediaType.APPLICATION_OCTET_STREAM_TYPE);
    }

    @Override
    public void setMediaType(MediaType type) {
        reply.getHeaders().putSingle(HttpHeaders.CONTENT_TYPE, type);
    }
}
