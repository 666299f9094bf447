package dev.fairing.core.engine;

import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request on its way out: from a result or a failure, through mappers and filters, to the end of its exchange. */
final class Responder {
    private static final Logger LOG = LoggerFactory.getLogger(Responder.class);
    private static final byte[] NO_BODY = {};

    private final Call call;
    private boolean mapping;
    private @Nullable Throwable unmapped;
    private @Nullable Consumer<@Nullable Throwable> whenFinished;

    Responder(Call call) {
        this.call = call;
    }

    /** The action gets the failure that no mapper took, if there was one. */
    void whenFinished(Consumer<@Nullable Throwable> action) {
        whenFinished = action;
    }

    /** Answers with what a resource method has returned or resumed with. Like its siblings, it throws nothing. */
    void respondWith(@Nullable Object result) {
        try {
            Reply reply = call.session.replyTo(result);
            ReplyKeeper keeper = call.keeper();
            respond(keeper == null ? reply : keeper.wrap(reply));
        } catch (Throwable failure) {
            fail(failure);
        }
    }

    void respond(Reply reply) {
        try {
            EntityStream stream = new EntityStream(call.exchange(), reply);
            reply.context().setEntityStream(stream);
            reply.complete();
            try {
                call.filterResponse(reply.context());
            } finally {
                reply.filtered();
            }
            if (Entities.streams(reply.context().getEntity())
                    && !call.exchange().mayBlock()) {
                call.exchange().resume(() -> call.session.runInScope(() -> send(reply, stream)));
            } else {
                send(reply, stream);
            }
        } catch (Throwable failure) {
            Entities.discard(reply.context().getEntity());
            fail(failure);
        }
    }

    private void send(Reply reply, EntityStream stream) {
        try {
            if (stream.needsWorker()) {
                stream.finish();
            } else if (!reply.sendItself()) {
                write(reply, stream);
                if (stream.needsWorker()) {
                    call.exchange().resume(() -> call.session.runInScope(() -> send(reply, stream)));
                    return;
                }
            }
        } catch (Throwable failure) {
            Entities.discard(reply.context().getEntity());
            if (!stream.committed()) {
                fail(failure);
                return;
            }
            if (!stream.unwanted()) {
                LOG.error("A reply failed after its head was sent, so its connection is closed", failure);
                unmapped = failure;
            }
            stream.abort();
        }
        finish();
    }

    private void write(Reply reply, EntityStream stream) throws IOException {
        if (!reply.context().hasEntity()) {
            call.exchange().send(reply.head(), NO_BODY, 0);
            return;
        }
        reply.writeEntity();
        if (reply.continuesLater(stream::finish)) {
            return;
        }
        // A stream that a filter or interceptor has put in between may hold bytes back until it is closed.
        stream.ignoreFlushes();
        OutputStream outermost = reply.context().getEntityStream();
        outermost.flush();
        outermost.close();
        try {
            if (!stream.needsWorker()) {
                stream.finish();
            }
        } catch (RuntimeException failure) {
            // Had the reply not been collected, its writer would have met this refusal of its head.
            throw stream.committed() ? failure : reply.asThrownByWriter(failure);
        }
    }

    /** A failure is mapped once (Jakarta REST 4.4). If its reply fails too, the client gets a bare 500. */
    void fail(Throwable thrown) {
        if (call.runMethodAfterAll()) {
            return;
        }
        Throwable failure = thrown;
        if (!mapping) {
            mapping = true;
            try {
                call.session.reached(Session.Stage.FAILED);
                Reply mapped = call.session.replyToFailure(failure);
                if (mapped != null) {
                    respond(mapped);
                    return;
                }
            } catch (Throwable second) {
                LOG.error("The mapping of this exception failed", failure);
                failure = second;
            }
        }
        unmapped = failure;
        call.session.giveUp(failure);
        finish();
    }

    /** Ends a request whose client is gone before there was anything to say. */
    void abandon() {
        call.exchange().abort();
        finish();
    }

    private void finish() {
        ReplyKeeper keeper = call.keeper();
        if (keeper != null) {
            keeper.ended();
        }
        try {
            if (whenFinished != null) {
                whenFinished.accept(unmapped);
            }
            call.session.reached(Session.Stage.FINISHED);
        } catch (Throwable failure) {
            LOG.error("A listener failed after the reply was sent", failure);
        } finally {
            if (call.isSuspended()) {
                call.exchange().release();
            }
        }
    }
}
