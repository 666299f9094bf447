package dev.fairing.views;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.NonBlocking;
import dev.fairing.views.document.ViewFailure;
import dev.fairing.views.store.Threads;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * {@link ViewsResource} for a standalone server none of whose filters block. It answers from memory on the event loop,
 * and takes a thread only to wait for Cassandra or to make a projection.
 */
@Path("views")
public class NonBlockingViewsResource {
    /** As many as may wait for Cassandra and for projections together. */
    private static final int MAX_THREADS = 512;

    private final Views views;
    private final ExecutorService waiting = new ThreadPoolExecutor(
            0, MAX_THREADS, 10, SECONDS, new SynchronousQueue<>(), task -> Threads.daemon("views-reply", task));

    /** Serves these. */
    public NonBlockingViewsResource(Views views) {
        this.views = views;
    }

    /** Returns a response, or a stage of one. See {@link Views#reply}. */
    @GET
    @Path("{key: .+}")
    @NonBlocking
    public Object get(@PathParam("key") String key, @Context HttpHeaders request, @Context UriInfo uri) {
        Response held = views.replyFromMemory(key, request, uri);
        try {
            return held != null ? held : CompletableFuture.supplyAsync(() -> views.reply(key, request, uri), waiting);
        } catch (RejectedExecutionException e) {
            throw new ViewException(new ViewFailure(503, "Too many requests are waiting for views")).toReply();
        }
    }
}
