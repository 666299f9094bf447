package dev.fairing.standalone.events;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.reflection.Generics;
import jakarta.ws.rs.core.GenericEntity;
import jakarta.ws.rs.core.GenericType;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.sse.OutboundSseEvent;
import jakarta.ws.rs.sse.SseEvent;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** Collects the fields of an event. Its data stays an object until it is sent. */
final class EventBuilder implements OutboundSseEvent.Builder {
    private record Event(
            @Nullable String getId,
            @Nullable String getName,
            @Nullable String getComment,
            long getReconnectDelay,
            MediaType getMediaType,
            @Nullable Class<?> getType,
            @Nullable Type getGenericType,
            @Nullable Object getData)
            implements OutboundSseEvent {
        @Override
        public boolean isReconnectDelaySet() {
            return getReconnectDelay != RECONNECT_NOT_SET;
        }
    }

    private @Nullable String id;
    private @Nullable String name;
    private @Nullable String comment;
    private long reconnectDelay = SseEvent.RECONNECT_NOT_SET;
    private MediaType mediaType = MediaType.TEXT_PLAIN_TYPE;
    private @Nullable Type type;
    private @Nullable Object data;

    @Override
    public EventBuilder id(@Nullable String id) {
        this.id = id;
        return this;
    }

    @Override
    public EventBuilder name(@Nullable String name) {
        this.name = name;
        return this;
    }

    @Override
    public EventBuilder comment(@Nullable String comment) {
        this.comment = comment;
        return this;
    }

    @Override
    public EventBuilder reconnectDelay(long milliseconds) {
        reconnectDelay = milliseconds < 0 ? SseEvent.RECONNECT_NOT_SET : milliseconds;
        return this;
    }

    @Override
    public EventBuilder mediaType(MediaType mediaType) {
        this.mediaType = requireNonNull(mediaType, "mediaType");
        return this;
    }

    @Override
    @SuppressWarnings("rawtypes") // The API's signature.
    public EventBuilder data(Class type, Object data) {
        return typed(requireNonNull(type, "type"), data);
    }

    @Override
    @SuppressWarnings("rawtypes") // The API's signature.
    public EventBuilder data(GenericType type, Object data) {
        return typed(requireNonNull(type, "type").getType(), data);
    }

    @Override
    public EventBuilder data(Object data) {
        return data instanceof GenericEntity<?> generic
                ? typed(generic.getType(), generic.getEntity())
                : typed(requireNonNull(data, "data").getClass(), data);
    }

    private EventBuilder typed(Type declared, Object value) {
        data = requireNonNull(value, "data");
        type = declared;
        return this;
    }

    @Override
    public OutboundSseEvent build() {
        if (data == null && comment == null && id == null && name == null && reconnectDelay < 0) {
            throw new IllegalStateException("The event is empty. Give it data or a comment");
        }
        return new Event(
                id, name, comment, reconnectDelay, mediaType, type == null ? null : Generics.erase(type), type, data);
    }
}
