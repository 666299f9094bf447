package dev.fairing.standalone.providers;

import dev.fairing.core.reflection.Generics;
import dev.fairing.core.reflection.Hierarchy;
import dev.fairing.core.reflection.Names;
import dev.fairing.core.routing.MediaTypes;
import dev.fairing.standalone.message.Candidates;
import dev.fairing.standalone.model.Introspector;
import dev.fairing.standalone.model.Problems;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.ext.MessageBodyReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The readers, writers, mappers or resolvers of an application, by the Java type and media types that each declares.
 * The best is the one for the nearest Java type, then the application's before Fairing's, then the one for the most
 * exact media type, then the one of the highest priority.
 */
final class ProviderTable {
    record Entry(Object provider, Class<?> handles, List<MediaType> mediaTypes, boolean builtIn) {
        /** How exactly it names a media type, or -1 if it does not take it. */
        int fit(MediaType type) {
            return mediaTypes.stream()
                    .filter(type::isCompatible)
                    .mapToInt(MediaTypes::specificity)
                    .max()
                    .orElse(-1);
        }
    }

    private final Class<?> contract;
    private final List<Entry> entries = new ArrayList<>();

    ProviderTable(Class<?> contract) {
        this.contract = contract;
    }

    Class<?> contract() {
        return contract;
    }

    /** Providers are added by priority. */
    void add(Object provider, boolean builtIn, Problems problems) {
        Class<?> type = provider.getClass();
        Consumes consumes = contract == MessageBodyReader.class ? Hierarchy.find(type, Consumes.class) : null;
        Produces produces = contract == MessageBodyReader.class ? null : Hierarchy.find(type, Produces.class);
        String[] declared = consumes != null
                ? consumes.value()
                : produces != null ? produces.value() : new String[] {MediaType.WILDCARD};
        if (type.isHidden()) {
            problems.add(Names.of(contract), "a lambda does not tell which type it is for", "Write it as a class");
        } else {
            entries.add(new Entry(
                    provider,
                    Generics.erase(Generics.argument(type, contract)),
                    Introspector.mediaTypes(declared, Names.of(type), problems),
                    builtIn));
        }
    }

    /** Those declared for a supertype of this type, best first. */
    Stream<Entry> forSubtype(Class<?> type, MediaType mediaType) {
        Class<?> boxed = Generics.boxed(type);
        List<Class<?>> supertypes = Hierarchy.of(boxed);
        ToIntFunction<Entry> distance =
                entry -> supertypes.contains(entry.handles) ? supertypes.indexOf(entry.handles) : supertypes.size();
        return matching(entry -> entry.handles.isAssignableFrom(boxed), mediaType)
                .sorted(Comparator.comparingInt(distance));
    }

    /** @param prepare is applied to the built-in provider, if that is ever picked */
    @SuppressWarnings("unchecked")
    <P> Candidates<P> candidates(Class<?> type, MediaType mediaType, Predicate<P> accepts, UnaryOperator<P> prepare) {
        List<P> asked = new ArrayList<>();
        for (Entry entry : forSubtype(type, mediaType).toList()) {
            P provider = (P) entry.provider;
            if (!entry.builtIn) {
                asked.add(provider);
            } else if (accepts.test(provider)) {
                return new Candidates<>(asked, accepts, () -> prepare.apply(provider));
            }
        }
        return new Candidates<>(asked, accepts, () -> null);
    }

    Stream<Entry> matching(Predicate<Entry> wanted, MediaType mediaType) {
        return entries.stream()
                .filter(entry -> wanted.test(entry) && entry.fit(mediaType) >= 0)
                .sorted(Comparator.comparing(Entry::builtIn).thenComparingInt(entry -> -entry.fit(mediaType)));
    }
}
