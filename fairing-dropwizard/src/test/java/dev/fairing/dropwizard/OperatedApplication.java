package dev.fairing.dropwizard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.NonBlocking;
import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.servlets.tasks.Task;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The service that {@link ChildService} runs. Its resources are those that an operator's tools have most trouble with. */
public final class OperatedApplication extends Application<Configuration> {
    private static final Logger LOG = LoggerFactory.getLogger(OperatedApplication.class);

    static final int DOWNLOAD_SIZE = 8 << 20;

    public static void main(String[] args) throws Exception {
        new OperatedApplication().run(args);
    }

    @Override
    public void initialize(Bootstrap<Configuration> bootstrap) {
        if (Boolean.getBoolean("bundle")) {
            bootstrap.addBundle(new FairingBundle());
        }
    }

    @Override
    public void run(Configuration configuration, Environment environment) {
        Load load = new Load();
        environment.jersey().register(load);
        environment
                .jersey()
                .register(new Orders(
                        environment.lifecycle().executorService("later").build()));
        environment.admin().addTask(new Task("release") {
            @Override
            public void execute(Map<String, List<String>> parameters, PrintWriter output) {
                load.released.countDown();
            }
        });
        ServiceTest.servlet(
                environment,
                "/timeout",
                (request, response) -> request.startAsync().setTimeout(100));
        ServiceTest.servlet(
                environment,
                "/dispatch",
                (request, response) -> request.startAsync().dispatch("/api/load"));
        Filter guard = (request, response, chain) -> {
            if (request.getParameter("refuse") != null) {
                ((HttpServletResponse) response).sendError(401);
            } else if (request.getParameter("throw") != null) {
                throw new IllegalStateException("The filter failed");
            } else {
                chain.doFilter(request, response);
            }
        };
        environment.servlets().addFilter("guard", guard).addMappingForUrlPatterns(null, true, "/api/orders/guarded/*");
    }

    /** Calls the test's own server, which answers with the trace header that it got, and logs that. */
    private static String callOut(String probe) {
        try (InputStream reply = URI.create("http://127.0.0.1:" + System.getProperty("downstream") + "/downstream")
                .toURL()
                .openStream()) {
            LOG.info("PROBE {} sent {}", probe, new String(reply.readAllBytes(), UTF_8));
            return "done";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Path("/orders")
    public static final class Orders {
        private final ExecutorService later;

        Orders(ExecutorService later) {
            this.later = later;
        }

        @GET
        @Path("{id}")
        public String find(@QueryParam("probe") String probe) {
            return callOut(probe);
        }

        @POST
        public String add(@QueryParam("probe") String probe, String body) {
            return callOut(probe);
        }

        @GET
        @Path("guarded/{id}")
        public String guarded(@QueryParam("probe") String probe) {
            return callOut(probe);
        }

        @GET
        @Path("quick")
        @NonBlocking
        public String quick(@QueryParam("probe") String probe) {
            LOG.info("PROBE {} sent nothing", probe);
            return "quick";
        }

        @GET
        @Path("pinned")
        @OnJersey
        public String pinned(@QueryParam("probe") String probe) {
            return callOut(probe);
        }

        @GET
        @Path("broken")
        @SuppressWarnings("DoNotCallSuggester")
        public String broken() {
            throw new IllegalStateException("The resource failed");
        }

        @GET
        @Path("status/{code}")
        public Response status(@PathParam("code") int code) {
            return Response.status(code).build();
        }

        @GET
        @Path("streamed")
        public StreamingOutput streamed(@QueryParam("probe") String probe) {
            return out -> {
                out.write(new byte[100_000]);
                callOut(probe);
            };
        }

        @GET
        @Path("suspended")
        public void suspended(
                @QueryParam("probe") String probe, @QueryParam("fail") boolean fail, @Suspended AsyncResponse reply) {
            later.execute(() -> {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
                if (fail) {
                    reply.resume(new IllegalStateException("The work failed"));
                } else {
                    reply.resume(callOut(probe));
                }
            });
        }

        @GET
        @Path("late")
        public void late(@Suspended AsyncResponse reply) {
            reply.setTimeout(100, TimeUnit.MILLISECONDS);
        }

        @GET
        @Path("stage")
        public CompletionStage<String> stage(@QueryParam("probe") String probe) {
            return CompletableFuture.supplyAsync(
                    () -> {
                        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
                        return callOut(probe);
                    },
                    later);
        }

        @Path("{id}/lines")
        public Lines lines() {
            return new Lines();
        }
    }

    public static final class Lines {
        @GET
        @Path("{line}")
        public String find(@QueryParam("probe") String probe) {
            return callOut(probe);
        }
    }

    @Path("/load")
    public static final class Load {
        private final CountDownLatch released = new CountDownLatch(1);
        private final byte[] download = new byte[DOWNLOAD_SIZE];
        private final byte[] collected = new byte[2 << 20];

        private final AtomicInteger held = new AtomicInteger();
        private final AtomicInteger mostHeld = new AtomicInteger();

        Load() {
            new Random(1).nextBytes(collected);
        }

        @GET
        public String ping() {
            return "pong";
        }

        @POST
        public String held(InputStream body) throws IOException, InterruptedException {
            released.await();
            return Long.toString(body.transferTo(OutputStream.nullOutputStream()));
        }

        @GET
        @Path("streamed")
        public StreamingOutput streamed() {
            return out -> {
                for (int sent = 0; sent < DOWNLOAD_SIZE; sent += 8192) {
                    out.write(download, sent, 8192);
                }
            };
        }

        @GET
        @Path("text")
        public String text() {
            return "text ".repeat(4000);
        }

        /** Small enough to be collected for gzip, which cannot make it smaller. */
        @GET
        @Path("collected")
        public byte[] collected() {
            return collected;
        }

        /** Logs so many lines, and ends the process as soon as it has. */
        @GET
        @Path("exit")
        public void exit(@QueryParam("lines") int lines) {
            IntStream.range(0, lines).forEach(line -> LOG.info("LINE {}", line));
            new Thread(() -> System.exit(0)).start();
        }

        @GET
        @Path("whole")
        public byte[] whole() {
            return download;
        }

        /** How many other workers are not waiting for anything. */
        @GET
        @Path("writing")
        public long writing() {
            return Thread.getAllStackTraces().keySet().stream()
                            .filter(thread -> thread.getName().matches("dw-fairing-\\d+.*")
                                    && thread.getState() == Thread.State.RUNNABLE)
                            .count()
                    - 1;
        }

        @GET
        @Path("held")
        public String hold() throws InterruptedException {
            mostHeld.accumulateAndGet(held.incrementAndGet(), Math::max);
            released.await();
            held.decrementAndGet();
            return Thread.currentThread().toString().startsWith("Virtual") + " " + mostHeld;
        }

        @GET
        @Path("async")
        public void async(@Context HttpServletRequest request) {
            AsyncContext later = request.startAsync();
            later.start(later::complete);
        }

        /** Keeps the heap full for a second, taking whatever becomes free. */
        @GET
        @Path("fill")
        public void fill() {
            Object[] held = null;
            long end = 0;
            for (int size = 1 << 16; size > 0 || System.nanoTime() - end < 0; ) {
                try {
                    Object[] more = new Object[size + 1];
                    more[0] = held;
                    held = more;
                } catch (OutOfMemoryError full) {
                    end = size > 0 ? System.nanoTime() + 1_000_000_000 : end;
                    size /= 16;
                }
            }
        }
    }
}
