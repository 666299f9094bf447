package dev.fairing.cache.routes;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Reply;
import dev.fairing.core.engine.ReplyKeeper;
import dev.fairing.core.exchange.ResponseHead;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.Closeable;
import java.io.IOException;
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

    final void send(StoredReply stored, Delivery delivery) {
        body = delivery.apply(
                route.replies.variantOf(stored, delivery.coding),
                call.session().requestContext().getHeaderString(HttpHeaders.IF_NONE_MATCH));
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
