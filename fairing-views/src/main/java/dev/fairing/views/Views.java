package dev.fairing.views;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.views.cassandra.CassandraCopy;
import dev.fairing.views.document.Fields;
import dev.fairing.views.document.Inputs;
import dev.fairing.views.document.Packed;
import dev.fairing.views.document.Precondition;
import dev.fairing.views.document.Projections;
import dev.fairing.views.document.View;
import dev.fairing.views.document.ViewFailure;
import dev.fairing.views.kafka.Topic;
import dev.fairing.views.kafka.TopicReader;
import dev.fairing.views.store.CachedStore;
import dev.fairing.views.store.MemoryStore;
import dev.fairing.views.store.Store;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finished JSON documents by key, held compressed and sent as they are. Any thread may use it, but not an event loop.
 *
 * <pre>{@code
 * Views views = Views.builder().kafka("broker:9092").start();
 *
 * @GET
 * @Path("menu")
 * public Response menu(@Context HttpHeaders request, @Context UriInfo uri) {
 *     return views.reply("menu/today", request, uri);
 * }
 * }</pre>
 */
public final class Views implements AutoCloseable {
    /** A store that takes longer to answer is checked when it does, and the views are not ready before. */
    private static final long START_PATIENCE_SECONDS = 10;

    private final Map<String, Fields> named;
    private final Projections projections = new Projections();
    private final Store store;
    private final @Nullable TopicReader topic;

    /** Starts from views in memory alone. */
    public static ViewsBuilder builder() {
        return new ViewsBuilder();
    }

    Views(ViewsBuilder settings) {
        Map<String, Fields> fields = Map.copyOf(settings.projections);
        Function<byte[], View> parser = json -> View.of(json, fields);
        named = fields;
        CassandraCopy durable =
                settings.cassandra.isEmpty() ? null : new CassandraCopy(settings.cassandraSettings(), parser);
        store = durable == null
                ? new MemoryStore(settings.maxBytes)
                : new CachedStore(durable, settings.maxBytes, settings.maxAge, settings.conditionalWrites);
        try {
            topic = settings.kafka == null
                    ? null
                    : new TopicReader(new Topic(settings.kafka, settings.topic, settings.kafkaConfig), store, parser);
        } catch (RuntimeException e) {
            store.close();
            throw e instanceof ViewFailure failure ? new ViewException(failure) : e;
        }
        // No method reference here may name either class, as that would load a client library that may be absent.
        CompletableFuture<Optional<ViewFailure>> none = CompletableFuture.completedFuture(Optional.empty());
        CompletableFuture<Optional<ViewFailure>> ofTables = durable == null ? none : patiently(durable.firstLook());
        CompletableFuture<Optional<ViewFailure>> ofTopic = topic == null ? none : patiently(topic.firstLook());
        Optional<ViewFailure> refusal = ofTables.join().or(ofTopic::join);
        if (refusal.isPresent()) {
            close();
            throw new ViewException(refusal.get());
        }
    }

    private static CompletableFuture<Optional<ViewFailure>> patiently(CompletableFuture<Optional<ViewFailure>> look) {
        return look.copy().completeOnTimeout(Optional.empty(), START_PATIENCE_SECONDS, SECONDS);
    }

    /**
     * Answers a GET or HEAD with a view, minding Accept-Encoding, validators, ranges, and the query parameters {@code
     * projection} and {@code fields}.
     *
     * @throws jakarta.ws.rs.WebApplicationException with 404 if there is no such view, and 503 if that is not known
     */
    public Response reply(String key, HttpHeaders request, UriInfo uri) {
        MultivaluedMap<String, String> query = uri.getQueryParameters();
        List<String> fields = query.get("fields");
        return reply(key, query.getFirst("projection"), fields == null ? null : String.join(",", fields), request);
    }

    /** Answers with one named projection of a view, whatever the query says, so that its other fields stay private. */
    public Response replyWithProjection(String key, String projection, HttpHeaders request) {
        return reply(key, requireNonNull(projection, "projection"), null, request);
    }

    /** Null unless the view is at hand. It never waits, and leaves every refusal to {@link #reply}. */
    @Nullable
    Response replyFromMemory(String key, HttpHeaders request, UriInfo uri) {
        MultivaluedMap<String, String> query = uri.getQueryParameters();
        View view = query.containsKey("fields") || !isCaughtUp() ? null : store.held(key);
        Packed packed = view == null ? null : view.named(query.getFirst("projection"));
        return packed == null ? null : packed.replyTo(request);
    }

    private Response reply(String key, @Nullable String projection, @Nullable String fields, HttpHeaders request) {
        try {
            if (projection != null && !named.containsKey(projection)) {
                throw new ViewFailure(400, "There is no such projection. There are " + new TreeSet<>(named.keySet()));
            }
            Fields asked = fields == null ? null : Fields.parse(fields);
            View view = isCaughtUp() ? store.get(Inputs.key(key)) : null;
            // Asked again, as the store is emptied when its topic is made anew.
            if (view == null && !isCaughtUp()) {
                throw new ViewFailure(503, "This server is still reading its topic");
            }
            if (view == null) {
                throw new ViewFailure(404, "There is no such view");
            }
            Packed packed = requireNonNull(view.named(projection));
            return (asked == null ? packed : projections.of(packed, asked)).replyTo(request);
        } catch (ViewFailure e) {
            throw new ViewException(e).toReply();
        }
    }

    private boolean isCaughtUp() {
        return topic == null || topic.isCaughtUp();
    }

    /**
     * Replaces the view of a key with a JSON text in UTF-8. It is visible on this server when this returns.
     *
     * @throws ViewException if it is refused, which leaves the old view; or with status 503 if the outcome is unknown
     */
    public void put(String key, byte[] json) {
        write(key, requireNonNull(json, "json"), null);
    }

    /**
     * Replaces a view only if the request's If-Match and If-None-Match hold, as one step on all servers.
     *
     * @throws ViewException also with status 412 if they do not hold, and 501 if the store cannot check them
     */
    public void put(String key, byte[] json, HttpHeaders request) {
        write(key, requireNonNull(json, "json"), requireNonNull(request, "request"));
    }

    /** Deletes the view of a key, if there is one, as {@link #put(String, byte[])} writes. */
    public void delete(String key) {
        write(key, null, null);
    }

    /** Deletes a view only if the request's preconditions hold, as {@link #put(String, byte[], HttpHeaders)} writes. */
    public void delete(String key, HttpHeaders request) {
        write(key, null, requireNonNull(request, "request"));
    }

    /** A null text deletes. */
    private void write(String key, byte @Nullable [] json, @Nullable HttpHeaders request) {
        try {
            Inputs.key(key);
            Precondition precondition = request == null ? Precondition.NONE : Precondition.of(request);
            View view = json == null ? null : View.of(json, named);
            if (topic == null) {
                store.write(key, view, precondition);
                return;
            }
            precondition.refuse(
                    "Kafka takes a record whatever came before it, so no server can check one and write in one step");
            if (view != null) {
                store.requireRoom(key, view);
            }
            topic.write(key, view);
        } catch (ViewFailure e) {
            throw new ViewException(e);
        }
    }

    /** Whether it has caught up with its topic and reached Cassandra. Once true it stays so, through any outage. */
    public boolean isReady() {
        return (topic == null || topic.isReady()) && store.isReady();
    }

    /** What is wrong, for a health check: it is not ready, Kafka or Cassandra is out of reach or refuses something, or views do not fit. */
    public Optional<String> fault() {
        return Optional.ofNullable(topic)
                .flatMap(TopicReader::fault)
                .or(store::fault)
                .or(() -> isReady() ? Optional.empty() : Optional.of("The views are not ready yet"));
    }

    /** Live figures by name, to register as gauges. */
    public Map<String, LongSupplier> meters() {
        Map<String, LongSupplier> all = new TreeMap<>();
        Stream.of(store.meters(), topic == null ? Map.<String, LongSupplier>of() : topic.meters())
                .forEach(meters -> meters.forEach((name, meter) -> all.put("fairing.views." + name, meter)));
        return all;
    }

    @Override
    public void close() {
        try (store) {
            if (topic != null) {
                topic.close();
            }
        }
    }
}
