package dev.fairing.dropwizard.jersey;

import dev.fairing.core.engine.Entities;
import io.dropwizard.jersey.errors.EofExceptionWriterInterceptor;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.ext.MessageBodyWriter;
import jakarta.ws.rs.ext.WriterInterceptor;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.glassfish.jersey.message.MessageBodyWorkers;
import org.glassfish.jersey.server.ContainerResponse;
import org.glassfish.jersey.server.JSONP;
import org.jspecify.annotations.Nullable;

/**
 * Writes the entities of one route. With no interceptor but the three that every Dropwizard service has, it remembers
 * the writer, and runs those only if writing fails, since until then they do nothing.
 */
final class EntityWriting {
    private static final Set<String> IDLE_INTERCEPTORS = Set.of(
            "org.glassfish.jersey.server.internal.MappableExceptionWrapperInterceptor",
            "org.glassfish.jersey.server.internal.JsonWithPaddingInterceptor",
            EofExceptionWriterInterceptor.class.getName());

    @SuppressWarnings("ArrayRecordComponent")
    private record Choice(
            Class<?> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MessageBodyWriter<Object> writer,
            Annotation[] shown) {}

    private final MessageBodyWorkers workers;
    private final List<WriterInterceptor> interceptors = new ArrayList<>();
    private final boolean idle;
    private volatile @Nullable Choice last;

    EntityWriting(MessageBodyWorkers workers, Iterable<WriterInterceptor> interceptors) {
        this.workers = workers;
        interceptors.forEach(this.interceptors::add);
        this.idle = activeInterceptors().isEmpty();
    }

    /** Those beyond the three that every service has. */
    List<WriterInterceptor> activeInterceptors() {
        return interceptors.stream()
                .filter(each -> !IDLE_INTERCEPTORS.contains(each.getClass().getName()))
                .toList();
    }

    /** Whether the choice of a type's writer can be remembered. An application's writer may decide by the request. */
    static boolean isSettled(MessageBodyWorkers workers, Class<?> type) {
        return workers.getWritersModelsForType(type).stream().allMatch(model -> comesWithDropwizard(model.provider()));
    }

    /** Such a reader or writer takes or leaves an entity by its type alone. */
    static boolean comesWithDropwizard(Object provider) {
        String name = provider.getClass().getName();
        return name.startsWith("org.glassfish.jersey.")
                || name.startsWith("io.dropwizard.")
                || name.startsWith("com.fasterxml.jackson.");
    }

    void write(ContainerResponse response) throws IOException {
        Choice choice = idle ? choose(response) : null;
        if (choice == null) {
            response.setEntityStream(intercept(response, interceptors));
            return;
        }
        Entities.expectQuickWriter(response.getEntity(), response.getEntityStream());
        try {
            choice.writer.writeTo(
                    response.getEntity(),
                    choice.type,
                    choice.genericType,
                    choice.shown,
                    choice.mediaType,
                    response.getHeaders(),
                    response.getEntityStream());
        } catch (IOException | RuntimeException failure) {
            List<WriterInterceptor> failing = new ArrayList<>(interceptors);
            failing.add(context -> {
                throw failure;
            });
            intercept(response, failing);
        }
    }

    private OutputStream intercept(ContainerResponse response, List<WriterInterceptor> chain) throws IOException {
        Object entity = response.getEntity();
        return workers.writeTo(
                entity,
                entity.getClass(),
                response.getEntityType(),
                response.getEntityAnnotations(),
                response.getMediaType(),
                response.getHeaders(),
                response.getRequestContext().getPropertiesDelegate(),
                response.getEntityStream(),
                chain);
    }

    /** Null where Jersey should do all of it. Only the engine's own stream can be left open to a writer's close. */
    @SuppressWarnings({"unchecked", "ReferenceEquality"})
    private @Nullable Choice choose(ContainerResponse response) {
        if (!Entities.isEngineStream(response.getEntityStream())) {
            return null;
        }
        MediaType mediaType = response.getHeaders().getFirst(HttpHeaders.CONTENT_TYPE) instanceof MediaType given
                ? given
                : response.getMediaType();
        Class<?> type = response.getEntity().getClass();
        Annotation[] annotations = response.getEntityAnnotations();
        Choice known = last;
        if (known != null
                && known.type == type
                && Arrays.equals(known.annotations, annotations)
                && known.genericType.equals(response.getEntityType())
                && (known.mediaType == mediaType || known.mediaType.equals(mediaType))) {
            return known;
        }
        if (mediaType == null
                || !isSettled(workers, type)
                || Arrays.stream(annotations).anyMatch(JSONP.class::isInstance)) {
            return null;
        }
        MessageBodyWriter<Object> writer =
                workers.getMessageBodyWriter((Class<Object>) type, response.getEntityType(), annotations, mediaType);
        known = writer == null
                ? null
                : new Choice(
                        type,
                        response.getEntityType(),
                        annotations,
                        mediaType,
                        writer,
                        JacksonAnnotations.shownTo(writer, annotations));
        last = known;
        return known;
    }
}
