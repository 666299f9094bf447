package dev.fairing.standalone.providers;

import dev.fairing.standalone.binding.Contexts;
import dev.fairing.standalone.binding.Singletons;
import dev.fairing.standalone.message.Candidates;
import dev.fairing.standalone.message.EntityProviders;
import dev.fairing.standalone.model.Problems;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.ext.ContextResolver;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.MessageBodyWriter;
import jakarta.ws.rs.ext.Providers;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The {@link Providers} of an application. It is filled once at start-up. Routes remember what they find here. */
public final class ProviderSet implements EntityProviders {
    private final ProviderTable readers = new ProviderTable(MessageBodyReader.class);
    private final ProviderTable writers = new ProviderTable(MessageBodyWriter.class);
    private final ProviderTable mappers = new ProviderTable(ExceptionMapper.class);
    private final ProviderTable resolvers = new ProviderTable(ContextResolver.class);
    private final Map<Class<?>, Optional<Object>> mapperByFailure = new ConcurrentHashMap<>();

    /** A set of only these providers, for work that belongs to no application. */
    public static Providers of(List<Object> providers) {
        ProviderSet set = new ProviderSet();
        Registry registry = new Registry(Map.of());
        providers.forEach(registry::register);
        Problems problems = new Problems();
        set.addAll(registry, true, new Singletons(new Contexts(new Application(), registry, set)), problems);
        problems.throwIfAny();
        return set;
    }

    /**
     * Adds the readers, writers, mappers and resolvers of a registry.
     *
     * @param builtIn whether these give way to the application's own
     */
    public void addAll(Registry registry, boolean builtIn, Singletons singletons, Problems problems) {
        for (ProviderTable table : List.of(readers, writers, mappers, resolvers)) {
            Ranked.all(table.contract(), registry, singletons, problems)
                    .forEach(ranked -> table.add(ranked.provider(), builtIn, problems));
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> @Nullable MessageBodyReader<T> getMessageBodyReader(
            Class<T> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return readers.forSubtype(type, mediaType)
                .map(entry -> (MessageBodyReader<T>) entry.provider())
                .filter(reader -> reader.isReadable(type, genericType, annotations, mediaType))
                .findFirst()
                .map(reader -> Preparable.prepared(reader, type, genericType, annotations, mediaType))
                .orElse(null);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> @Nullable MessageBodyWriter<T> getMessageBodyWriter(
            Class<T> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return writers.forSubtype(type, mediaType)
                .map(entry -> (MessageBodyWriter<T>) entry.provider())
                .filter(writer -> writer.isWriteable(type, genericType, annotations, mediaType))
                .findFirst()
                .map(writer -> Preparable.prepared(writer, type, genericType, annotations, mediaType))
                .orElse(null);
    }

    @Override
    public Candidates<MessageBodyReader<Object>> readersOf(
            Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return readers.candidates(
                type,
                mediaType,
                reader -> reader.isReadable(type, genericType, annotations, mediaType),
                reader -> Preparable.prepared(reader, type, genericType, annotations, mediaType));
    }

    @Override
    public Candidates<MessageBodyWriter<Object>> writersOf(
            Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return writers.candidates(
                type,
                mediaType,
                writer -> writer.isWriteable(type, genericType, annotations, mediaType),
                writer -> Preparable.prepared(writer, type, genericType, annotations, mediaType));
    }

    @Override
    public boolean hasOwnWriter(Class<?> type) {
        return writers.forSubtype(type, MediaType.WILDCARD_TYPE).anyMatch(entry -> !entry.builtIn());
    }

    @Override
    public List<MediaType> writableTypes(Class<?> type, Type genericType, Annotation[] annotations) {
        return writers.forSubtype(type, MediaType.WILDCARD_TYPE)
                .filter(entry -> entry.mediaTypes().stream()
                        .anyMatch(mediaType -> ((MessageBodyWriter<?>) entry.provider())
                                .isWriteable(type, genericType, annotations, mediaType)))
                .flatMap(entry -> entry.mediaTypes().stream())
                .distinct()
                .toList();
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T extends Throwable> @Nullable ExceptionMapper<T> getExceptionMapper(Class<T> type) {
        return (ExceptionMapper<T>) mapperByFailure
                .computeIfAbsent(
                        type,
                        unused -> mappers.forSubtype(type, MediaType.WILDCARD_TYPE)
                                .findFirst()
                                .map(ProviderTable.Entry::provider))
                .orElse(null);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> @Nullable ContextResolver<T> getContextResolver(Class<T> contextType, @Nullable MediaType mediaType) {
        List<ContextResolver<T>> found = resolvers
                .matching(
                        entry -> contextType.isAssignableFrom(entry.handles()),
                        mediaType == null ? MediaType.WILDCARD_TYPE : mediaType)
                .map(entry -> (ContextResolver<T>) entry.provider())
                .toList();
        if (found.size() <= 1) {
            return found.isEmpty() ? null : found.get(0);
        }
        return type -> found.stream()
                .map(resolver -> resolver.getContext(type))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
