package dev.fairing.views;

import static java.util.Objects.requireNonNull;

import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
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
 * public Response basket(@Auth User user, @Context HttpHeaders request, @Context UriInfo uri) {
 *     return views.reply("basket/" + user.id(), request, uri);
 * }
 * }</pre>
 */
public final class Views implements AutoCloseable {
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
        CassandraSession cassandra = settings.cassandra.isEmpty()
                ? null
                : new CassandraSession(settings.cassandra, settings.keyspace, settings.cassandraConfig);
        store = cassandra == null
                ? new MemoryStore(settings.maxBytes)
                : new CachedStore(new CassandraCopy(cassandra, parser), settings.maxBytes, settings.maxAge);
        try {
            topic = settings.kafka == null
                    ? null
                    : new TopicReader(new Topic(settings.kafka, settings.topic, settings.kafkaConfig), store, parser);
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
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
        View view = query.containsKey("fields") || (topic != null && !topic.isReady()) ? null : store.held(key);
        Packed packed = view == null ? null : view.named(query.getFirst("projection"));
        return packed == null ? null : packed.replyTo(request);
    }

    private Response reply(String key, @Nullable String projection, @Nullable String fields, HttpHeaders request) {
        try {
            if (projection != null && !named.containsKey(projection)) {
                throw new ViewException(400, "There is no such projection. There are " + new TreeSet<>(named.keySet()));
            }
            Fields asked = fields == null ? null : Fields.parse(fields);
            if (topic != null && !topic.isReady()) {
                throw new ViewException(503, "This server is still reading its topic");
            }
            View view = store.get(Inputs.key(key));
            if (view == null) {
                throw new ViewException(404, "There is no such view");
            }
            Packed packed = requireNonNull(view.named(projection));
            return (asked == null ? packed : projections.of(packed, asked)).replyTo(request);
        } catch (ViewException e) {
            throw e.toReply();
        }
    }

    /**
     * Replaces the view of a key with a JSON text in UTF-8. It is visible on this server when this returns.
     *
     * @throws ViewException if it is refused, which leaves the old view; or with status 503 if the outcome is unknown
     */
    public void put(String key, byte[] json) {
        View view = View.of(json, named);
        store.requireRoom(Inputs.key(key), view);
        write(key, view);
    }

    /** Deletes the view of a key, if there is one, as {@link #put} writes. */
    public void delete(String key) {
        write(Inputs.key(key), null);
    }

    private void write(String key, @Nullable View view) {
        if (topic == null) {
            store.write(key, view);
        } else {
            topic.write(key, view);
        }
    }

    /** Whether it has caught up with its topic and reached Cassandra. Once true it stays so, through any outage. */
    public boolean isReady() {
        return (topic == null || topic.isReady()) && store.isReady();
    }

    /** What is wrong, for a health check: it is not ready, Kafka or Cassandra is out of reach, or views do not fit. */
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
        if (topic != null) {
            topic.close();
        }
        store.close();
    }
}
