package dev.fairing.standalone.response;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.routing.MediaTypes;
import dev.fairing.standalone.message.Candidates;
import dev.fairing.standalone.message.EntityProviders;
import dev.fairing.standalone.routing.Accept;
import dev.fairing.standalone.routing.Offer;
import jakarta.ws.rs.InternalServerErrorException;
import jakarta.ws.rs.NotAcceptableException;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.ext.MessageBodyWriter;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The media types and writers that one route has chosen for its entities. A route meets few kinds of entity, so after
 * its first requests no provider is searched for, unless the media type is left to a writer of the application's.
 * Threads that race to add a choice may lose one, to be made again.
 */
public final class WriterChoices {
    private static final int MAX_REMEMBERED = 16;

    /** @param okHead the head of a 200 that has no other header than this media type */
    record Choice(
            Entity entity, MediaType mediaType, Candidates<MessageBodyWriter<Object>> candidates, ResponseHead okHead) {
        MessageBodyWriter<Object> writer() {
            MessageBodyWriter<Object> writer = candidates.pick();
            if (writer == null) {
                throw new InternalServerErrorException(new ProcessingException(
                        "No MessageBodyWriter writes " + entity.genericType.getTypeName() + " as " + mediaType));
            }
            return writer;
        }

        @SuppressWarnings("ReferenceEquality")
        boolean isFor(@Nullable Object type) {
            return type == mediaType || mediaType.equals(type);
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Entity(Class<?> type, Type genericType, Annotation[] annotations) {
        boolean is(Class<?> otherType, Type otherGenericType, Annotation[] otherAnnotations) {
            return type == otherType
                    && genericType.equals(otherGenericType)
                    && Arrays.equals(annotations, otherAnnotations);
        }
    }

    private record Negotiated(Entity entity, @Nullable String accept, MediaType type) {}

    private final EntityProviders providers;
    private final List<Offer> declared;
    private volatile List<Choice> writers = List.of();
    private volatile List<Negotiated> types = List.of();

    public WriterChoices(EntityProviders providers, List<MediaType> produces) {
        this.providers = providers;

        this.declared = Offer.all(produces);
    }

    /** Whether the route has a {@code @Produces}. */
    boolean declared() {
        return !declared.isEmpty();
    }

    Choice writerFor(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        List<Choice> known = writers;
        for (int i = 0; i < known.size(); i++) {
            Choice choice = known.get(i);
            if (choice.entity.is(type, genericType, annotations) && choice.isFor(mediaType)) {
                return choice;
            }
        }
        Entity entity = new Entity(type, genericType, annotations);
        Choice choice = new Choice(
                entity,
                mediaType,
                providers.writersOf(type, genericType, annotations, mediaType),
                ResponseHead.of(200, HttpHeaders.CONTENT_TYPE, mediaType.toString()));
        writers = with(known, choice);
        return choice;
    }

    /** Jakarta REST 3.8, for a reply whose type the choice of method has left open. */
    MediaType typeFor(FilterResponse reply, @Nullable String accept) {
        Class<?> type = requireNonNull(reply.getEntityClass());
        List<Negotiated> known = types;
        for (Negotiated earlier : known) {
            if (earlier.entity.is(type, reply.entityType(), reply.getEntityAnnotations())
                    && Objects.equals(earlier.accept, accept)) {
                return earlier.type;
            }
        }
        Entity entity = new Entity(type, reply.entityType(), reply.getEntityAnnotations());
        MediaType chosen = negotiate(entity, Accept.parse(accept));
        if (chosen == null && reply.getStatus() >= 400) {
            // An error is worth more in a type that was not asked for than replaced by a 406.
            chosen = negotiate(entity, Accept.parse(null));
        } else if (chosen != null && !providers.hasOwnWriter(type)) {
            types = with(known, new Negotiated(entity, accept, chosen));
        }
        if (chosen == null) {
            throw new NotAcceptableException();
        }
        return chosen;
    }

    private @Nullable MediaType negotiate(Entity entity, Accept accept) {
        List<Offer> offers = declared()
                ? declared
                : Offer.all(providers.writableTypes(entity.type, entity.genericType, entity.annotations));
        if (offers.isEmpty()) {
            return MediaType.APPLICATION_OCTET_STREAM_TYPE;
        }
        Accept.Match concrete = accept.best(offers, type -> MediaTypes.isConcrete(type) && find(entity, type) != null);
        if (concrete != null) {
            return concrete.type();
        }
        boolean open = accept.best(offers, type -> type.isCompatible(MediaType.APPLICATION_OCTET_STREAM_TYPE)) != null;
        // A client that has refused all that can be written is owed a 406, not the 500 of a missing writer.
        return open && (declared() || find(entity, MediaType.APPLICATION_OCTET_STREAM_TYPE) != null)
                ? MediaType.APPLICATION_OCTET_STREAM_TYPE
                : null;
    }

    @SuppressWarnings("unchecked")
    private @Nullable MessageBodyWriter<Object> find(Entity entity, MediaType mediaType) {
        return providers.getMessageBodyWriter(
                (Class<Object>) entity.type, entity.genericType, entity.annotations, mediaType);
    }

    /** When the list is full the oldest entry goes, so that odd requests cannot crowd out the usual ones for good. */
    private static <T> List<T> with(List<T> known, T added) {
        return Stream.concat(known.stream().skip(known.size() < MAX_REMEMBERED ? 0 : 1), Stream.of(added))
                .toList();
    }
}
