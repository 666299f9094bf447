package dev.fairing.standalone.response;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Entities;
import dev.fairing.core.engine.Reply;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.routing.MediaTypes;
import dev.fairing.standalone.message.HeaderValues;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.ext.WriterInterceptor;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives one reply of an application its media type, its writer and its head. */
public final class ApplicationReply implements Reply {
    /** What a reply depends on, beside its own content. */
    public interface Origin {
        WriterChoices writers();

        /** What the choice of method has made of the Accept header, which may still be a wildcard. */
        MediaType negotiatedType();

        @Nullable
        String accept();

        /** What a relative Location is resolved against. */
        URI baseUri();

        /** Names the headers on which {@link Request#selectVariant} has made the reply depend. */
        void addVary(MultivaluedMap<String, Object> headers);
    }

    private static final int HELD_BYTES = 32 * 1024;

    private final Call call;
    private final Origin origin;
    private final FilterResponse reply;
    private WriterChoices.@Nullable Choice choice;

    public ApplicationReply(Call call, Origin origin, FilterResponse reply) {
        this.call = call;
        this.origin = origin;
        this.reply = reply;
    }

    @Override
    public ContainerResponseContext context() {
        return reply;
    }

    @Override
    public int heldBytes() {
        return HELD_BYTES;
    }

    @Override
    public void complete() {
        MultivaluedMap<String, Object> headers = reply.getHeaders();
        if (!headers.isEmpty()) {
            resolveLocation();
        }
        if (reply.hasEntity()) {
            chooseType();
        } else if (call.exchange().method().equals(HttpMethod.HEAD)
                && reply.getStatus() == 200
                && reply.getMediaType() == null
                && MediaTypes.isConcrete(origin.negotiatedType())) {
            headers.putSingle(HttpHeaders.CONTENT_TYPE, origin.negotiatedType());
        }
        origin.addVary(headers);
    }

    @Override
    public int entityReads() {
        return reply.entityReads;
    }

    /** Most writers flush out of habit when they are done. Only a streaming entity means "send this now". */
    @Override
    public boolean flushCommits() {
        return Entities.streams(reply.getEntity());
    }

    @Override
    public void writeEntity() throws IOException {
        Object entity = requireNonNull(reply.getEntity());
        MediaType type = chooseType();
        List<WriterInterceptor> interceptors = call.filters().writer();
        if (interceptors.isEmpty()) {
            write(entity, entity.getClass(), reply.entityType(), reply.getEntityAnnotations(), type);
        } else {
            new WriterChain(interceptors, reply, call.session().requestContext(), this).proceed();
        }
    }

    void write(Object entity, Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType)
            throws IOException {
        choice = origin.writers().writerFor(type, genericType, annotations, mediaType);
        choice.writer()
                .writeTo(
                        entity, type, genericType, annotations, mediaType, reply.getHeaders(), reply.getEntityStream());
    }

    private MediaType chooseType() {
        MediaType type = reply.getMediaType();
        if (type == null) {
            type = MediaTypes.isConcrete(origin.negotiatedType())
                            && origin.writers().declared()
                    ? origin.negotiatedType()
                    : origin.writers().typeFor(reply, origin.accept());
            reply.getHeaders().putSingle(HttpHeaders.CONTENT_TYPE, type);
        }
        return type;
    }

    private void resolveLocation() {
        Object location = reply.getHeaders().getFirst(HttpHeaders.LOCATION);
        if (location instanceof URI uri && !uri.isAbsolute()) {
            reply.getHeaders().putSingle(HttpHeaders.LOCATION, origin.baseUri().resolve(uri));
        }
    }

    @Override
    public ResponseHead head() {
        MultivaluedMap<String, Object> headers = reply.getHeaders();
        if (choice != null && reply.isPlainOk() && headers.size() == 1) {
            List<Object> types = headers.get(HttpHeaders.CONTENT_TYPE);
            if (types != null && types.size() == 1 && choice.isFor(types.get(0))) {
                return choice.okHead();
            }
        }
        resolveLocation();
        List<String> fields = new ArrayList<>(2 * headers.size());
        headers.forEach((name, values) -> {
            for (Object value : values) {
                if (value != null) {
                    fields.add(name);
                    fields.add(HeaderEncoding.encode(name, HeaderValues.toText(value)));
                }
            }
        });
        return new ResponseHead(reply.getStatus(), reply.ownReason(), fields);
    }
}
