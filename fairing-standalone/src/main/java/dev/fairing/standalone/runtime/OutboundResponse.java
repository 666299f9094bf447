package dev.fairing.standalone.runtime;

import dev.fairing.standalone.message.HeaderMap;
import dev.fairing.standalone.message.OutboundHeaders;
import dev.fairing.standalone.message.TypedResponse;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.GenericEntity;
import jakarta.ws.rs.core.GenericType;
import jakarta.ws.rs.core.Link;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.NewCookie;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.StatusType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.net.URI;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A response that an application built for the server to send. */
final class OutboundResponse extends Response implements TypedResponse {
    private final StatusType status;
    private final HeaderMap<Object> headers;
    private final @Nullable Object entity;
    private final @Nullable Type entityType;
    private final Annotation[] annotations;
    private byte @Nullable [] buffered;
    private boolean closed;

    OutboundResponse(StatusType status, HeaderMap<Object> headers, @Nullable Object entity, Annotation[] annotations) {
        this.status = status;
        this.headers = headers;
        this.annotations = annotations;
        if (entity instanceof GenericEntity<?> generic) {
            this.entity = generic.getEntity();
            this.entityType = generic.getType();
        } else {
            this.entity = entity;
            this.entityType = null;
        }
    }

    @Override
    public int getStatus() {
        return status.getStatusCode();
    }

    @Override
    public StatusType getStatusInfo() {
        return status;
    }

    @Override
    public @Nullable Object getEntity() {
        checkOpen();
        return buffered == null ? entity : new ByteArrayInputStream(buffered);
    }

    @Override
    public @Nullable Type entityType() {
        return entityType;
    }

    @Override
    public Annotation[] entityAnnotations() {
        return annotations;
    }

    @Override
    public <T> T readEntity(Class<T> type) {
        throw unreadable();
    }

    @Override
    public <T> T readEntity(GenericType<T> type) {
        throw unreadable();
    }

    @Override
    public <T> T readEntity(Class<T> type, Annotation[] readerAnnotations) {
        throw unreadable();
    }

    @Override
    public <T> T readEntity(GenericType<T> type, Annotation[] readerAnnotations) {
        throw unreadable();
    }

    @Override
    public boolean hasEntity() {
        checkOpen();
        return entity != null;
    }

    /** Only the heap limits the buffer: the stream is the application's own, and the API promises all of it. */
    @Override
    public boolean bufferEntity() {
        checkOpen();
        if (buffered == null && entity instanceof InputStream stream) {
            try (stream) {
                buffered = stream.readAllBytes();
            } catch (IOException e) {
                throw new ProcessingException("Could not buffer the response's entity", e);
            }
        }
        return buffered != null;
    }

    @Override
    public void close() {
        boolean streamMayBeOpen = !closed && buffered == null;
        closed = true;
        buffered = null;
        if (streamMayBeOpen && entity instanceof InputStream stream) {
            try {
                stream.close();
            } catch (IOException e) {
                throw new ProcessingException("Could not close the response's entity", e);
            }
        }
    }

    @Override
    public @Nullable MediaType getMediaType() {
        return OutboundHeaders.mediaType(headers);
    }

    @Override
    public @Nullable Locale getLanguage() {
        return OutboundHeaders.language(headers);
    }

    @Override
    public int getLength() {
        return OutboundHeaders.length(headers);
    }

    @Override
    public Set<String> getAllowedMethods() {
        return OutboundHeaders.allowedMethods(headers);
    }

    @Override
    public Map<String, NewCookie> getCookies() {
        return OutboundHeaders.cookies(headers);
    }

    @Override
    public @Nullable EntityTag getEntityTag() {
        return OutboundHeaders.entityTag(headers);
    }

    @Override
    public @Nullable Date getDate() {
        return OutboundHeaders.date(headers);
    }

    @Override
    public @Nullable Date getLastModified() {
        return OutboundHeaders.lastModified(headers);
    }

    @Override
    public @Nullable URI getLocation() {
        return OutboundHeaders.location(headers);
    }

    @Override
    public Set<Link> getLinks() {
        return OutboundHeaders.links(headers);
    }

    @Override
    public boolean hasLink(String relation) {
        return getLink(relation) != null;
    }

    @Override
    public @Nullable Link getLink(String relation) {
        return OutboundHeaders.link(headers, relation);
    }

    @Override
    public Link.@Nullable Builder getLinkBuilder(String relation) {
        return OutboundHeaders.linkBuilder(headers, relation);
    }

    @Override
    public MultivaluedMap<String, Object> getMetadata() {
        return headers;
    }

    @Override
    public MultivaluedMap<String, String> getStringHeaders() {
        return OutboundHeaders.stringHeaders(headers);
    }

    @Override
    public @Nullable String getHeaderString(String name) {
        return OutboundHeaders.headerString(headers, name);
    }

    @Override
    public String toString() {
        return "Response[" + getStatus() + " " + status.getReasonPhrase() + "]";
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("The response is closed");
        }
    }

    private static IllegalStateException unreadable() {
        return new IllegalStateException("An outbound response has no stream to read; call getEntity() instead");
    }
}
