package dev.fairing.standalone.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.core.reflection.Generics;
import dev.fairing.standalone.message.Candidates;
import dev.fairing.standalone.message.EntityProviders;
import dev.fairing.standalone.message.HeaderMap;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.ext.MessageBodyWriter;
import jakarta.ws.rs.sse.OutboundSseEvent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns an event into the lines of {@code text/event-stream}, so that no text in it can begin a field of its own. */
final class EventFormat {
    private record Kind(Class<?> type, Type genericType, MediaType mediaType) {}

    private static final Annotation[] NO_ANNOTATIONS = {};
    private static final Pattern LINE_END_OR_NUL = Pattern.compile("[\\r\\n\\x00]");
    private static final int MAX_REMEMBERED = 256;

    private final EntityProviders providers;
    private final Map<Kind, Candidates<MessageBodyWriter<Object>>> writers = new ConcurrentHashMap<>();

    EventFormat(EntityProviders providers) {
        this.providers = providers;
    }

    byte[] encode(OutboundSseEvent event) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        if (event.getComment() != null) {
            lines("", event.getComment().getBytes(UTF_8), out);
        }
        line("event", event.getName(), out);
        line("id", event.getId(), out);
        line("retry", event.isReconnectDelaySet() ? Long.toString(event.getReconnectDelay()) : null, out);
        if (event.getData() != null) {
            lines("data", data(event), out);
        }
        out.write('\n');
        return out.toByteArray();
    }

    private static void line(String field, @Nullable String value, ByteArrayOutputStream out) {
        if (value != null) {
            lines(field, LINE_END_OR_NUL.matcher(value).replaceAll(" ").getBytes(UTF_8), out);
        }
    }

    /** A client ends a line at CR, LF or both. */
    private static void lines(String field, byte[] text, ByteArrayOutputStream out) {
        byte[] prefix = (field + ": ").getBytes(UTF_8);
        for (int start = 0; start <= text.length; ) {
            int end = start;
            while (end < text.length && text[end] != '\r' && text[end] != '\n') {
                end++;
            }
            out.writeBytes(prefix);
            out.write(text, start, end - start);
            out.write('\n');
            start = end + (end + 1 < text.length && text[end] == '\r' && text[end + 1] == '\n' ? 2 : 1);
        }
    }

    private byte[] data(OutboundSseEvent event) throws IOException {
        Object data = event.getData();
        Class<?> type = Objects.requireNonNullElse(event.getType(), data.getClass());
        MediaType mediaType = Objects.requireNonNullElse(event.getMediaType(), MediaType.TEXT_PLAIN_TYPE);
        if (mediaType.getParameters().containsKey(MediaType.CHARSET_PARAMETER)) {
            // The stream has no other encoding.
            mediaType = mediaType.withCharset(UTF_8.name());
        }
        Kind kind = new Kind(Generics.boxed(type), Objects.requireNonNullElse(event.getGenericType(), type), mediaType);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        writerFor(kind).writeTo(data, kind.type, kind.genericType, NO_ANNOTATIONS, mediaType, new HeaderMap<>(), out);
        return out.toByteArray();
    }

    private MessageBodyWriter<Object> writerFor(Kind kind) {
        Candidates<MessageBodyWriter<Object>> candidates = writers.get(kind);
        if (candidates == null) {
            candidates = providers.writersOf(kind.type, kind.genericType, NO_ANNOTATIONS, kind.mediaType);
            if (writers.size() < MAX_REMEMBERED) {
                writers.put(kind, candidates);
            }
        }
        MessageBodyWriter<Object> writer = candidates.pick();
        if (writer == null) {
            throw new IllegalArgumentException("No MessageBodyWriter writes " + kind.genericType.getTypeName() + " as "
                    + kind.mediaType + ". Set the event's mediaType");
        }
        return writer;
    }
}
