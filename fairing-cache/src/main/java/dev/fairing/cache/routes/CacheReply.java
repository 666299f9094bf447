package dev.fairing.cache.routes;

import static java.util.Objects.requireNonNull;

import dev.fairing.content.coding.Coding;
import dev.fairing.content.stored.Compressor;
import dev.fairing.content.stored.Representations;
import dev.fairing.content.stored.Representations.Variant;
import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.EngineOutput;
import dev.fairing.core.engine.Reply;
import dev.fairing.core.engine.ReplyKeeper;
import dev.fairing.core.exchange.ResponseHead;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A host's reply to a cached route. Its response filters run as ever, and then stored bytes take the place of its entity. */
abstract class CacheReply implements Reply, ReplyKeeper {
    final CachedRoute route;
    final Call call;
    final RequestFacts facts;

    private @Nullable Reply hosts;
    private @Nullable Object entity;
    private int readsBeforeFilters;
    private boolean entityWasRead;
    private boolean entityWasReplaced;
    private @Nullable StreamingOutput body;

    CacheReply(CachedRoute route, Call call, RequestFacts facts) {
        this.route = route;
        this.call = call;
        this.facts = facts;
    }

    @Override
    public Reply wrap(Reply reply) {
        hosts = reply;
        return this;
    }

    final Reply hosts() {
        return requireNonNull(hosts);
    }

    @Override
    public void complete() {
        hosts().complete();
        entity = context().getEntity();
        readsBeforeFilters = entityReads();
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void filtered() {
        entityWasRead = entityReads() != readsBeforeFilters;
        entityWasReplaced = context().getEntity() != entity;
    }

    /** A filter that has looked at the entity may have changed it, or made a header from it. */
    final boolean entityWasRead() {
        return entityWasRead;
    }

    final boolean entityWasReplaced() {
        return entityWasReplaced;
    }

    /** Makes these bytes the body, with nothing else changed. */
    final void send(StreamingOutput bytes) {
        body = bytes;
    }

    /** Answers with the stored bytes in the coding that the host would have given them, or with a 304. */
    final void send(StoredReply stored) {
        ContainerResponseContext reply = context();
        MultivaluedMap<String, Object> headers = reply.getHeaders();
        if (reply.getStatus() != 200
                || headers.containsKey(HttpHeaders.CONTENT_ENCODING)
                || !(reply.getEntityStream() instanceof EngineOutput)
                || !facts.sendsBodyAsWritten()) {
            send(stored.plain.source().part(0, stored.plain.length()));
            return;
        }
        long length = stored.plain.length();
        Compressor compressor =
                reply.getEntityStream() instanceof Compressor inner && inner.codingOf(reply, length) != null
                        ? inner
                        : facts.compressor();
        Coding coding = compressor == null ? null : compressor.codingOf(reply, length);
        List<Variant> variants =
                coding == null ? List.of(stored.plain) : List.of(stored.plain, route.replies.compress(stored, coding));

        // Clients send the application's own tag back with their writes, so it stays.
        String ownTag = reply.getHeaderString(HttpHeaders.ETAG);
        Response chosen = new Representations(
                        MediaType.APPLICATION_OCTET_STREAM,
                        null,
                        null,
                        ownTag == null ? variants : tagged(variants, ownTag))
                .replyTo(this::negotiatingHeader);
        Object sentCoding = chosen.getHeaders().getFirst(HttpHeaders.CONTENT_ENCODING);
        if (ownTag == null) {
            headers.putSingle(HttpHeaders.ETAG, chosen.getHeaders().getFirst(HttpHeaders.ETAG));
        } else if (compressor != null && coding != null && (sentCoding != null || !chosen.hasEntity())) {
            headers.putSingle(HttpHeaders.ETAG, compressor.mark(ownTag, coding));
        }

        if (chosen.getEntity() instanceof StreamingOutput bytes) {
            if (sentCoding != null) {
                headers.putSingle(HttpHeaders.CONTENT_ENCODING, sentCoding);
            }
            headers.putSingle(HttpHeaders.CONTENT_LENGTH, chosen.getHeaders().getFirst(HttpHeaders.CONTENT_LENGTH));
            send(bytes);
        } else {
            reply.setStatus(chosen.getStatus());
            reply.setEntity(null);
            headers.remove(HttpHeaders.CONTENT_TYPE);
            headers.remove(HttpHeaders.CONTENT_LENGTH);
        }
    }

    private static List<Variant> tagged(List<Variant> variants, String tag) {
        String bare = tag.substring(tag.startsWith("W/") ? 2 : 0).replace("\"", "");
        return variants.stream()
                .map(each -> new Variant(each.coding(), bare, each.length(), each.source()))
                .toList();
    }

    /** With only these two headers, stored bytes give a 200 or a 304. */
    private @Nullable String negotiatingHeader(String name) {
        return name.equals(HttpHeaders.ACCEPT_ENCODING) || name.equals(HttpHeaders.IF_NONE_MATCH)
                ? call.session().requestContext().getHeaderString(name)
                : null;
    }

    @Override
    public void writeEntity() throws IOException {
        if (body == null) {
            hosts().writeEntity();
        } else {
            hosts().writeSerialized(body);
        }
    }

    @Override
    public ContainerResponseContext context() {
        return hosts().context();
    }

    @Override
    public int entityReads() {
        return hosts().entityReads();
    }

    @Override
    public int heldBytes() {
        return hosts().heldBytes();
    }

    @Override
    public RuntimeException asThrownByWriter(RuntimeException failure) {
        return hosts().asThrownByWriter(failure);
    }

    @Override
    public boolean flushCommits() {
        return hosts().flushCommits();
    }

    @Override
    public boolean continuesLater(Closeable end) throws IOException {
        return hosts().continuesLater(end);
    }

    @Override
    public ResponseHead head() {
        return hosts().head();
    }
}
