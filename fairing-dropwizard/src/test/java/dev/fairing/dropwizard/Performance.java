package dev.fairing.dropwizard;

import dev.fairing.dropwizard.Play.Step;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.eclipse.jetty.http.HttpException;
import org.jspecify.annotations.Nullable;

/** The application's side of one {@link Play}. It writes down what it sees. */
final class Performance {
    final List<String> journal = new CopyOnWriteArrayList<>();

    /** It completes when the application is at work, or has ended without getting there. */
    final CompletableFuture<@Nullable Void> atWork = new CompletableFuture<>();

    final CompletableFuture<@Nullable Void> mayGoOn = new CompletableFuture<>();
    final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();

    private final Queue<Step> steps;
    private volatile boolean isAsync;

    Performance(Play play) {
        steps = new ConcurrentLinkedQueue<>(play.steps());
    }

    /** A resource collects the steps that write, and they run when Jersey or the engine writes its entity. */
    void asResource(InputStream body, AsyncResponse async) {
        Response.ResponseBuilder reply = Response.accepted().type(MediaType.TEXT_PLAIN);
        List<Step> writes = new ArrayList<>();
        StreamingOutput entity = out -> {
            for (Step step : writes) {
                write(step, out);
            }
        };
        perform(body, rest -> new Thread(rest).start(), () -> {}, step -> {
            switch (step) {
                case REPLY -> async.resume(reply.entity(entity).build());
                case FAIL -> async.resume(new IllegalStateException("planned"));
                default -> writes.add(step);
            }
        });
    }

    void asServlet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setStatus(202);
        AtomicReference<@Nullable AsyncContext> async = new AtomicReference<>();
        Executor later = rest -> {
            async.set(request.startAsync());
            async.get().start(rest);
        };
        Runnable complete = () -> {
            try {
                Optional.ofNullable(async.get()).ifPresent(AsyncContext::complete);
            } catch (IllegalStateException aborted) {
                // Jetty may have ended a request whose reply was aborted.
            }
        };
        perform(request.getInputStream(), later, complete, step -> {
            switch (step) {
                case OVERSIZED_HEAD -> response.setHeader("X-Large", "h".repeat(17_000));
                case REPLY -> response.getOutputStream().close();
                case FAIL -> {
                    if (async.get() == null) {
                        throw new IllegalStateException("planned");
                    }
                    response.sendError(response.isCommitted() ? -1 : 500);
                }
                default -> write(step, response.getOutputStream());
            }
        });
    }

    private interface Replier {
        void take(Step step) throws IOException;
    }

    private void perform(InputStream body, Executor later, Runnable complete, Replier replier) {
        boolean goesOn = false;
        try {
            for (Step step = steps.poll(); step != null; step = steps.poll()) {
                if (step == Step.GO_ASYNC) {
                    goesOn = true;
                    isAsync = true;
                    later.execute(() -> perform(body, later, complete, replier));
                    return;
                }
                String outcome = outcome(step, body, replier);
                // Once another thread has ended the reply, the request may be over before that thread has noted it.
                if (!isAsync || !steps.isEmpty()) {
                    journal.add(step + " " + outcome);
                }
            }
        } finally {
            if (!goesOn) {
                atWork.complete(null);
                complete.run();
                ended.complete(null);
            }
        }
    }

    private String outcome(Step step, InputStream body, Replier replier) {
        try {
            switch (step) {
                case READ_SOME -> {
                    return "read " + body.readNBytes(5).length;
                }
                case READ_ALL -> {
                    return "read " + body.readAllBytes().length;
                }
                case WORK -> {
                    atWork.complete(null);
                    mayGoOn.get();
                }
                default -> replier.take(step);
            }
            return "done";
        } catch (IOException | InterruptedException | ExecutionException | HttpException.RuntimeException e) {
            return "failed";
        }
    }

    private static void write(Step step, OutputStream out) throws IOException {
        if (step == Step.FLUSH) {
            out.flush();
        } else {
            out.write(new byte[step == Step.WRITE_LARGE ? 200_000 : 7]);
        }
    }
}
