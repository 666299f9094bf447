package dev.fairing.standalone.response;

import static java.util.Objects.requireNonNull;

import dev.fairing.standalone.message.HeaderMap;
import dev.fairing.standalone.message.OutboundHeaders;
import dev.fairing.standalone.message.TypedResponse;
import dev.fairing.standalone.model.ResourceMethod;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.GenericEntity;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Link;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.NewCookie;
import jakarta.ws.rs.core.Response;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.net.URI;
import java.util.Arrays;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A reply before it is written. It copies what it takes from a {@link Response}, which may be a shared constant. */
public final class FilterResponse implements ContainerResponseContext {

    private static final Annotation[] NO_ANNOTATIONS = {};
    private static final OutputStream NOWHERE = OutputStream.nullOutputStream();

    /** See {@link dev.fairing.core.engine.Reply#entityReads}. */
    int entityReads;

    private final MultivaluedMap<String, Object> headers;
    private Response.StatusType status;
    private @Nullable Object entity;
    private Type entityType = Object.class;
    private Annotation[] annotations = NO_ANNOTATIONS;
    private OutputStream stream = NOWHERE;

    private FilterResponse(Response.StatusType status, MultivaluedMap<String, Object> headers) {
        this.status = status;
        this.headers = headers;
    }

    public static FilterResponse of(Response response) {
        FilterResponse reply = new FilterResponse(response.getStatusInfo(), new HeaderMap<>(response.getHeaders()));
        reply.setEntity(response.getEntity());
        if (response instanceof TypedResponse typed) {
            reply.entityType = Objects.requireNonNullElse(typed.entityType(), reply.entityType);
            reply.annotations = typed.entityAnnotations();
        }
        return reply;
    }

    /** Jakarta REST 3.3.3. */
    public static FilterResponse ofResult(@Nullable Object result, ResourceMethod method) {
        if (result instanceof Response response) {
            FilterResponse reply = of(response);
            reply.annotations = reply.annotations.length == 0
                    ? method.annotations()
                    : Stream.of(method.annotations(), reply.annotations)
                            .flatMap(Arrays::stream)
                            .toArray(Annotation[]::new);
            return reply;
        }
        FilterResponse reply =
                new FilterResponse(result == null ? Response.Status.NO_CONTENT : Response.Status.OK, new HeaderMap<>());
        reply.setEntity(result);
        reply.annotations = method.annotations();
        if (!(result instanceof GenericEntity<?>) && method.entityType() != null) {
            reply.entityType = method.entityType();
        }
        return reply;
    }

    boolean isPlainOk() {
        return status == Response.Status.OK;
    }

    /** The reason phrase, if the application has chosen its own. */
    @Nullable
    String ownReason() {
        String reason = status instanceof Response.Status ? null : status.getReasonPhrase();
        return reason == null || reason.isEmpty() ? null : reason;
    }

    Type entityType() {
        return entityType;
    }

    @Override
    public int getStatus() {
        return status.getStatusCode();
    }

    @Override
    public void setStatus(int code) {
        status = Response.status(code).build().getStatusInfo();
    }

    @Override
    public Response.StatusType getStatusInfo() {
        return status;
    }

    @Override
    public void setStatusInfo(Response.StatusType status) {
        this.status = requireNonNull(status, "status");
    }

    @Override
    public boolean hasEntity() {
        return entity != null;
    }

    @Override
    public @Nullable Object getEntity() {
        entityReads++;
        return entity;
    }

    @Override
    public @Nullable Class<?> getEntityClass() {
        entityReads++;
        return entity == null ? null : entity.getClass();
    }

    @Override
    public @Nullable Type getEntityType() {
        entityReads++;
        return entity == null ? null : entityType;
    }

    @Override
    public void setEntity(@Nullable Object value) {
        if (value instanceof GenericEntity<?> generic) {
            entity = generic.getEntity();
            entityType = generic.getType();
        } else {
            entity = value;
            entityType = value == null ? Object.class : value.getClass();
        }
    }

    @Override
    public void setEntity(@Nullable Object value, Annotation @Nullable [] annotations, @Nullable MediaType type) {
        setEntity(value);
        this.annotations = annotations == null ? NO_ANNOTATIONS : annotations;
        headers.putSingle(HttpHeaders.CONTENT_TYPE, type);
    }

    @Override
    public Annotation[] getEntityAnnotations() {
        return annotations;
    }

    @Override
    public OutputStream getEntityStream() {
        return stream;
    }

    @Override
    public void setEntityStream(OutputStream stream) {
        this.stream = stream;
    }

    @Override
    public MultivaluedMap<String, Object> getHeaders() {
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
    public Set<String> getAllowedMethods() {
        return OutboundHeaders.allowedMethods(headers);
    }

    @Override
    public @Nullable Date getDate() {
        return OutboundHeaders.date(headers);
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
    public @Nullable MediaType getMediaType() {
        return OutboundHeaders.mediaType(headers);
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
}
