package dev.fairing.core.engine;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.ErrorReplies;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request on its way out: from a result or a failure, through mappers and filters, to the end of its exchange. */
final class Responder {
    private static final Logger LOG = LoggerFactory.getLogger(Responder.class);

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
            Endpoint endpoint = requireNonNull(call.endpoint());
            respond(Reply.ofResult(result == null ? null : endpoint.entityOf().apply(result), endpoint.method()));
        } catch (Throwable failure) {
            fail(failure);
        }
    }

    void respond(Reply reply) {
        try {
            ReplyWriter writer = new ReplyWriter(call, reply);
            writer.prepare();
            filter(reply);
            if (reply.streams() && !call.exchange().mayBlock()) {
                call.exchange().resume(() -> call.session.runInScope(() -> write(writer)));
            } else {
                write(writer);
            }
        } catch (Throwable failure) {
            reply.discard();
            fail(failure);
        }
    }

    private void filter(Reply reply) throws IOException {
        List<ContainerResponseFilter> filters = call.filters().response();
        ContainerResponseContext context = call.session.responseContext(reply);
        call.session.reached(Session.Stage.RESPONSE_FILTERS_STARTED);
        try {
            for (int i = 0; i < filters.size(); i++) {
                filters.get(i).filter(call.session.requestContext(), context);
            }
        } finally {
            call.session.reached(Session.Stage.RESPONSE_FILTERED);
        }
    }

    private void write(ReplyWriter writer) {
        try {
            writer.write();
        } catch (Throwable failure) {
            if (!writer.committed()) {
                fail(failure);
                return;
            }
            if (!writer.unwanted()) {
                LOG.error("A reply failed after its head was sent, so its connection is closed", failure);
                unmapped = failure;
            }
            call.exchange().abort();
        }
        finish();
    }

    /** A failure is mapped once (Jakarta REST 4.4). If its reply fails too, the client gets a bare 500. */
    void fail(Throwable thrown) {
        Throwable failure = unwrap(thrown);
        if (!mapping) {
            mapping = true;
            try {
                call.session.reached(Session.Stage.FAILED);
                Response mapped = map(failure);
                if (mapped != null) {
                    Reply reply = Reply.of(mapped);
                    call.session.reached(Session.Stage.FAILURE_MAPPED);
                    respond(reply);
                    return;
                }
            } catch (Throwable second) {
                LOG.error("An exception mapper failed on this exception", failure);
                failure = second;
            }
        }
        unmapped = failure;
        ErrorReplies.send(call.exchange(), 500, ErrorReplies.logUnexpected(LOG, failure));
        finish();
    }

    private @Nullable Response map(Throwable failure) {
        Response own = failure instanceof WebApplicationException web ? web.getResponse() : null;
        if (own != null && own.hasEntity()) {
            return own;
        }
        @SuppressWarnings("unchecked")
        Class<Throwable> type = (Class<Throwable>) failure.getClass();
        ExceptionMapper<Throwable> mapper = call.engine.host.providers().getExceptionMapper(type);
        if (mapper == null) {
            return own;
        }
        call.session.reached(Session.Stage.MAPPER_FOUND);
        Response mapped = mapper.toResponse(failure);
        return mapped == null ? Response.noContent().build() : mapped;
    }

    /** Ends a request whose client is gone before there was anything to say. */
    void abandon() {
        call.exchange().abort();
        finish();
    }

    private void finish() {
        try {
            if (whenFinished != null) {
                whenFinished.accept(unmapped);
            }
            call.session.reached(Session.Stage.FINISHED);
        } catch (Throwable failure) {
            LOG.error("A listener failed after the reply was sent", failure);
        }
    }

    private static Throwable unwrap(Throwable thrown) {
        Throwable failure = thrown;
        while ((failure instanceof CompletionException || failure instanceof ExecutionException)
                && failure.getCause() != null) {
            failure = requireNonNull(failure.getCause());
        }
        return failure;
    }
}
