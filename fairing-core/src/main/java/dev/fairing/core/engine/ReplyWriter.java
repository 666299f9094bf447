package dev.fairing.core.engine;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.message.HeaderValues;
import dev.fairing.core.routing.MediaTypes;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.WriterInterceptor;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives one reply its media type, its writer and its head, and writes it to the exchange. */
final class ReplyWriter {
    private static final byte[] NO_BODY = {};

    private final Call call;
    private final Reply reply;
    private final WriterChoices choices;
    private final EntityStream stream;
    private WriterChoices.@Nullable Choice choice;

    ReplyWriter(Call call, Reply reply) {
        Route route = call.route();
        this.call = call;
        this.reply = reply;
        this.choices = route == null ? call.engine.writers : route.writers;
        this.stream = new EntityStream(call.exchange(), this::head);
    }

    /** Completes the reply as far as response filters may expect. */
    void prepare() {
        reply.setEntityStream(stream);
        MultivaluedMap<String, Object> headers = reply.getHeaders();
        if (!headers.isEmpty()) {
            resolveLocation();
        }
        if (reply.hasEntity()) {
            chooseType();
        } else if (isHead()
                && reply.getStatus() == 200
                && reply.getMediaType() == null
                && MediaTypes.isConcrete(call.negotiatedType())) {
            headers.putSingle(HttpHeaders.CONTENT_TYPE, call.negotiatedType());
        }
    }

    void write() throws IOException {
        Object entity = reply.getEntity();
        if (entity == null) {
            call.exchange().send(head(), NO_BODY, 0);
            return;
        }
        try {
            MediaType type = chooseType();
            stream.passFlushes(reply.streams());
            List<WriterInterceptor> interceptors = call.filters().writer();
            if (interceptors.isEmpty()) {
                writeEntity(entity, entity.getClass(), reply.entityType(), reply.getEntityAnnotations(), type);
            } else {
                new WriterChain(interceptors, reply, call.session.requestContext(), this).proceed();
            }
            // A stream that a filter or interceptor has put in between may hold bytes back until it is closed.
            stream.passFlushes(false);
            reply.getEntityStream().close();
            stream.finish();
        } catch (Throwable failure) {
            reply.discard();
            throw failure;
        }
    }

    void writeEntity(Object entity, Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType)
            throws IOException {
        choice = choices.writerFor(type, genericType, annotations, mediaType);
        choice.writer()
                .writeTo(
                        entity, type, genericType, annotations, mediaType, reply.getHeaders(), reply.getEntityStream());
    }

    /** Whether the head has gone out, so that no other reply can be sent. */
    boolean committed() {
        return stream.committed();
    }

    /** Whether writing stopped because nobody wants the rest, which is no fault of the application's. */
    boolean unwanted() {
        return stream.unwanted();
    }

    private MediaType chooseType() {
        MediaType type = reply.getMediaType();
        if (type == null) {
            type = MediaTypes.isConcrete(call.negotiatedType()) && choices.declared()
                    ? call.negotiatedType()
                    : choices.typeFor(reply, call.session.header(HttpHeaders.ACCEPT));
            reply.getHeaders().putSingle(HttpHeaders.CONTENT_TYPE, type);
        }
        return type;
    }

    private void resolveLocation() {
        Object location = reply.getHeaders().getFirst(HttpHeaders.LOCATION);
        if (location instanceof URI uri && !uri.isAbsolute()) {
            reply.getHeaders()
                    .putSingle(HttpHeaders.LOCATION, call.session.baseUri().resolve(uri));
        }
    }

    private boolean isHead() {
        return call.exchange().method().equals(HttpMethod.HEAD);
    }

    private ResponseHead head() {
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
                    fields.add(HeaderValues.toText(value));
                }
            }
        });
        return new ResponseHead(reply.getStatus(), reply.ownReason(), fields);
    }
}
