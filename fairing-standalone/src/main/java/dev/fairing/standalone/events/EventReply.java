package dev.fairing.standalone.events;

import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Reply;
import dev.fairing.core.exchange.ResponseHead;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.Closeable;
import java.io.IOException;

/** The head of an event stream. It passes the response filters as any reply does, and then leaves the body open. */
final class EventReply implements Reply {
    private final Reply reply;
    private final Object entity;
    private final EventQueue queue;

    /** @param entity what filters see as the entity */
    EventReply(Call call, Object entity, EventQueue queue) {
        this.reply = call.session()
                .replyWith(
                        Response.ok(entity, MediaType.SERVER_SENT_EVENTS_TYPE).build());
        this.entity = entity;
        this.queue = queue;
    }

    /** A filter may have put a reply of its own in the stream's place. */
    private boolean isStream() {
        return entity.equals(context().getEntity());
    }

    @Override
    public ContainerResponseContext context() {
        return reply.context();
    }

    @Override
    public int heldBytes() {
        return reply.heldBytes();
    }

    @Override
    public void complete() {
        reply.complete();
    }

    @Override
    public int entityReads() {
        return reply.entityReads();
    }

    @Override
    public boolean flushCommits() {
        return isStream() || reply.flushCommits();
    }

    @Override
    public void writeEntity() throws IOException {
        if (isStream()) {
            context().getEntityStream().flush();
        } else {
            reply.writeEntity();
        }
    }

    @Override
    public boolean continuesLater(Closeable end) {
        if (isStream()) {
            queue.open(context().getEntityStream(), end);
        }
        return isStream();
    }

    @Override
    public ResponseHead head() {
        return reply.head();
    }
}
