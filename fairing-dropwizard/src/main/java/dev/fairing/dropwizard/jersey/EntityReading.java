package dev.fairing.dropwizard.jersey;

import io.dropwizard.jersey.jackson.JacksonMessageBodyProvider;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.NoContentException;
import jakarta.ws.rs.ext.ReaderInterceptor;
import java.io.Closeable;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.glassfish.jersey.message.MessageBodyWorkers;
import org.glassfish.jersey.server.ContainerRequest;
import org.glassfish.jersey.server.internal.process.MappableException;
import org.glassfish.jersey.server.model.Parameter;
import org.glassfish.jersey.server.spi.internal.ParamValueFactoryWithSource;
import org.jspecify.annotations.Nullable;

/**
 * Reads the JSON entity of one route with a remembered reader. Jersey does all of it instead if there is an interceptor
 * of the application's, if a filter has buffered or replaced the body, or if the reader is not Dropwizard's Jackson provider.
 */
final class EntityReading implements Function<ContainerRequest, @Nullable Object> {
    /** It only wraps failures, which this class does too. */
    private static final String IDLE_INTERCEPTOR = "MappableExceptionWrapperInterceptor";

    /** @param reader null if Jersey reads this media type */
    @SuppressWarnings("ArrayRecordComponent")
    private record Choice(MediaType mediaType, @Nullable JacksonMessageBodyProvider reader, Annotation[] shown) {}

    private final Parameter parameter;
    private final ParamValueFactoryWithSource<?> jerseys;
    private final MessageBodyWorkers workers;
    private volatile @Nullable Choice last;

    /** The source of a parameter's value, which is Jersey's own unless this class can take its place. */
    static ParamValueFactoryWithSource<?> link(
            Parameter parameter,
            ParamValueFactoryWithSource<?> jerseys,
            Iterable<ReaderInterceptor> interceptors,
            MessageBodyWorkers workers) {
        Class<?> type = parameter.getRawType();
        boolean ordinary = Internals.is(Internals.field(jerseys, "parameterFunction"), "EntityValueSupplier")
                && !type.isPrimitive()
                && !type.getName().matches("(jakarta|javax|org\\.glassfish)\\..*")
                && !Closeable.class.isAssignableFrom(type)
                && StreamSupport.stream(interceptors.spliterator(), false)
                        .allMatch(interceptor -> Internals.is(interceptor, IDLE_INTERCEPTOR))
                && workers.getReaderModelsForType(type).stream()
                        .allMatch(model -> EntityWriting.comesWithDropwizard(model.provider()));
        return ordinary
                ? new ParamValueFactoryWithSource<>(new EntityReading(parameter, jerseys, workers), jerseys.getSource())
                : jerseys;
    }

    private EntityReading(Parameter parameter, ParamValueFactoryWithSource<?> jerseys, MessageBodyWorkers workers) {
        this.parameter = parameter;
        this.jerseys = jerseys;
        this.workers = workers;
    }

    @Override
    @SuppressWarnings("unchecked")
    public @Nullable Object apply(ContainerRequest request) {
        Choice choice = ((HostedRequest) request).hasOriginalBody() ? choose(request.getMediaType()) : null;
        if (choice == null || choice.reader == null) {
            return jerseys.apply(request);
        }
        try {
            return choice.reader.readFrom(
                    (Class<Object>) parameter.getRawType(),
                    parameter.getType(),
                    choice.shown,
                    choice.mediaType,
                    request.getHeaders(),
                    request.getEntityStream());
        } catch (NoContentException empty) {
            throw new BadRequestException(empty);
        } catch (WebApplicationException | MappableException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new MappableException(e);
        } finally {
            ((HostedRequest) request).closeBody();
        }
    }

    @SuppressWarnings("ReferenceEquality") // The request gives the same object for the same header.
    private @Nullable Choice choose(@Nullable MediaType mediaType) {
        Choice known = last;
        if (mediaType == null || (known != null && known.mediaType == mediaType)) {
            return mediaType == null ? null : known;
        }
        Annotation[] annotations = parameter.getAnnotations();
        Object reader =
                workers.getMessageBodyReader(parameter.getRawType(), parameter.getType(), annotations, mediaType);
        known = reader != null && reader.getClass() == JacksonMessageBodyProvider.class
                ? new Choice(
                        mediaType, (JacksonMessageBodyProvider) reader, JacksonAnnotations.shownTo(reader, annotations))
                : new Choice(mediaType, null, annotations);
        last = known;
        return known;
    }
}
