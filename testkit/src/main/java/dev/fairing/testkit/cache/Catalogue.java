package dev.fairing.testkit.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.CookieParam;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.CacheControl;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.StreamingOutput;
import java.security.Principal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Date;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resources whose replies say which call of the method has made them. */
@Path("/catalogue")
@Produces(MediaType.APPLICATION_JSON)
public final class Catalogue {
    public static final String FLAG =
            Stream.of("list", "headed", "sized", "streamed", "stage", "suspended", "gated", "counted", "labelled")
                            .map(method -> "Catalogue#" + method + "=5s,")
                            .collect(Collectors.joining())
                    + "Catalogue#prices=1m:shared,Catalogue#typed=1m:shared,Catalogue#regional=1m:shared,Catalogue#dated=1m:shared,Catalogue#sharedHeaded=1m:shared,Shelf#find=5s";

    public final AtomicInteger calls = new AtomicInteger();

    /** Each call of a gated method takes the next gate, if there is one, and ends as that does. */
    public final Queue<CompletableFuture<?>> gates = new ConcurrentLinkedQueue<>();

    /** What a write runs. */
    public volatile Runnable writing = () -> {};

    final AtomicReference<@Nullable AsyncResponse> lateWrite = new AtomicReference<>();

    private String call() {
        return "call " + calls.incrementAndGet();
    }

    @GET
    public List<String> list(@Context SecurityContext security) {
        Principal user = security.getUserPrincipal();
        return List.of(call(), user == null ? "nobody" : user.getName(), Guard.TENANT.get());
    }

    @GET
    @Path("plain")
    public String plain() {
        return call();
    }

    @GET
    @Path("headed")
    public Response headed(
            @QueryParam("status") @DefaultValue("200") int status,
            @QueryParam("h") List<String> headers,
            @QueryParam("pad") int pad) {
        Response.ResponseBuilder reply = Response.status(status).entity(call() + " ".repeat(pad));
        headers.forEach(header -> reply.header(header.split(":", 2)[0], header.split(":", 2)[1]));
        return reply.build();
    }

    @GET
    @Path("shared")
    public Response sharedHeaded(@QueryParam("h") List<String> headers, @QueryParam("pad") int pad) {
        return headed(200, headers, pad);
    }

    @GET
    @Path("dated")
    public Response dated() {
        CacheControl control = new CacheControl();
        control.setNoCache(true);
        control.getNoCacheFields().add("X-Reply");
        control.setNoTransform(false);
        control.setMustRevalidate(true);
        control.setProxyRevalidate(true);
        control.setMaxAge(60);
        control.setSMaxAge(30);
        control.getCacheExtension().put("stale-if-error", "9");
        return Response.ok(call())
                .cacheControl(control)
                .lastModified(Date.from(Instant.EPOCH))
                .header("X-Count", 7)
                .header("X-Day", LocalDate.EPOCH)
                .build();
    }

    @GET
    @Path("labelled")
    public Response labelled() {
        return Response.ok(call()).header("X-Label", new AtomicInteger()).build();
    }

    public static final class Wishes {
        @HeaderParam("X-Currency")
        public @Nullable String currency;
    }

    @GET
    @Path("prices")
    public String prices(@BeanParam Wishes wishes, @CookieParam("region") @Nullable String region) {
        return call() + " " + wishes.currency + " " + region;
    }

    @GET
    @Path("typed")
    @Produces({MediaType.TEXT_PLAIN, MediaType.TEXT_HTML})
    public String typed() {
        return call();
    }

    @GET
    @Path("sized/{bytes}")
    public String sized(@PathParam("bytes") int bytes) {
        String call = call();
        return call + " ".repeat(bytes - call.length());
    }

    @GET
    @Path("streamed")
    public StreamingOutput streamed(@QueryParam("fail") boolean fail) {
        String text = call();
        return out -> {
            try (out) {
                out.write(text.getBytes(UTF_8));
                out.flush();
                if (fail) {
                    throw new IllegalStateException("The stream has failed");
                }
            }
        };
    }

    @GET
    @Path("stage")
    public CompletionStage<String> stage() {
        return CompletableFuture.supplyAsync(this::call, CompletableFuture.delayedExecutor(20, MILLISECONDS));
    }

    @GET
    @Path("suspended")
    public void suspended(@Suspended AsyncResponse reply) {
        ForkJoinPool.commonPool().execute(() -> reply.resume(call()));
    }

    @GET
    @Path("counted")
    public String counted(@Context ContainerRequestContext request, @QueryParam("total") @Nullable String total) {
        if (total != null) {
            request.setProperty("total", total);
        }
        return call();
    }

    @GET
    @Path("gated")
    public String gated() {
        CompletableFuture<?> gate = gates.poll();
        String text = call();
        if (gate != null) {
            gate.join();
        }
        return text;
    }

    @GET
    @Path("regional")
    public Response regional(@Context HttpHeaders request) {
        return Response.ok(gated() + " " + request.getHeaderString("X-Region"))
                .header(HttpHeaders.VARY, "X-Region")
                .build();
    }

    @POST
    public Response write(@QueryParam("status") @DefaultValue("204") int status) {
        writing.run();
        return Response.status(status).build();
    }

    @POST
    @Path("late")
    public void writeLate(@Suspended AsyncResponse reply) {
        lateWrite.set(reply);
        reply.setTimeout(10, MILLISECONDS);
    }

    @Path("shelves/{id}")
    public Shelf shelf() {
        return new Shelf(this);
    }

    public static final class Shelf {
        private final Catalogue catalogue;

        Shelf(Catalogue catalogue) {
            this.catalogue = catalogue;
        }

        @GET
        public String find() {
            return catalogue.call();
        }

        @POST
        public void write() {}
    }

    @Path("/other")
    public static final class Other {
        @POST
        public void write() {}
    }
}
