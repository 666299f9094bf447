package dev.fairing.dropwizard.wide;

import dev.fairing.dropwizard.OnJersey;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.sse.Sse;
import jakarta.ws.rs.sse.SseEventSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.glassfish.jersey.server.ChunkedOutput;

/** Replies that come from other threads. */
@Path("/later")
@Produces(MediaType.APPLICATION_JSON)
@SuppressWarnings("FutureReturnValueIgnored")
public class Later {
    /** Long enough for the resource method to have returned. */
    private static final Executor SOON = CompletableFuture.delayedExecutor(150, TimeUnit.MILLISECONDS);

    @GET
    @Path("stage/{kind}")
    public CompletionStage<List<Bodies.Shape>> stage(@PathParam("kind") String kind, @QueryParam("now") boolean now) {
        CompletableFuture<List<Bodies.Shape>> stage = new CompletableFuture<>();
        (now ? (Executor) Runnable::run : SOON).execute(() -> {
            switch (kind) {
                case "value" -> stage.complete(List.of(new Bodies.Circle(4)));
                case "null" -> stage.complete(null);
                case "cancel" -> stage.cancel(false);
                default -> stage.completeExceptionally(Failures.named(kind));
            }
        });
        return stage;
    }

    @GET
    @Path("suspended/{kind}")
    public void suspended(@PathParam("kind") String kind, @QueryParam("n") int n, @Suspended AsyncResponse response) {
        switch (kind) {
            case "value" -> SOON.execute(() -> response.resume(Map.of("n", n)));
            case "now" -> response.resume(Response.seeOther(URI.create("notes")).build());
            case "cancel" -> SOON.execute(() -> response.cancel(7));
            case "timeout" -> response.setTimeout(150, TimeUnit.MILLISECONDS);
            case "thrown" -> throw new Failures.Teapot();
            default -> SOON.execute(() -> response.resume(Failures.named(kind)));
        }
    }

    @GET
    @Path("chunks")
    public Response chunks() {
        ChunkedOutput<String> chunks = new ChunkedOutput<>(String.class, "\n");
        SOON.execute(() -> {
            try (chunks) {
                chunks.write("one");
                chunks.write("two");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        return Response.ok(chunks).build();
    }

    @GET
    @Path("events")
    @Produces(MediaType.SERVER_SENT_EVENTS)
    public void events(@Context SseEventSink sink, @Context Sse sse) {
        SOON.execute(() -> {
            sink.send(sse.newEvent("hello"));
            sink.close();
        });
    }

    @GET
    @Path("pinned")
    @OnJersey
    public String pinned() {
        return "pinned";
    }
}
