package dev.fairing.cache.routes;

import dev.fairing.core.engine.Call;
import jakarta.ws.rs.ServiceUnavailableException;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.Objects;

/** A request that a stored reply answers. */
final class Hit extends CacheReply {
    /** The entity that the response filters find. The method's own is long gone. */
    private enum StandIn {
        CACHED_REPLY
    }

    private final StoredReply stored;
    private boolean needsMethod;

    Hit(CachedRoute route, Call call, RequestFacts facts, StoredReply stored) {
        super(route, call, facts);
        this.stored = stored;
    }

    void answer() {
        Response result = stored.asResult(StandIn.CACHED_REPLY);
        call.keepWith(this);
        if (call.isSuspended()) {
            call.suspend().resume(result);
        } else {
            call.result(result);
        }
    }

    /**
     * A filter may want the entity of only some requests, such as to hide a field from some users. It left the request that
     * stored this reply alone, so that shows only now.
     */
    @Override
    public void filtered() {
        super.filtered();
        needsMethod = entityWasRead()
                || (!entityWasReplaced() && !Objects.equals(context().getMediaType(), stored.writtenAs));
        if (needsMethod) {
            route.turnOff("a response filter reads the entity, or changes its type, for some requests");
        } else {
            route.hits.increment();
        }
    }

    @Override
    public boolean sendItself() throws IOException {
        if (needsMethod) {
            // The client gets this only if the request was suspended, and so cannot be run again.
            throw new ServiceUnavailableException(0L);
        }
        if (!entityWasReplaced()) {
            hosts().skipWriter();
            send(stored, new Delivery(context(), facts, stored.plainLength));
        }
        return hosts().sendItself();
    }

    @Override
    public boolean needsMethod() {
        return needsMethod;
    }

    @Override
    public void ended() {}
}
