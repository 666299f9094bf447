package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.YAML;
import static dev.fairing.dropwizard.RunningService.yamlWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import io.dropwizard.core.setup.Environment;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.ConnectionCallback;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Context;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.glassfish.hk2.api.ServiceLocator;
import org.glassfish.jersey.server.ChunkedOutput;
import org.glassfish.jersey.server.ManagedAsync;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The servlet API's asynchronous calls, and Jersey's. Stock Dropwizard passes too. */
class AsyncServletTest extends ServiceTest {
    private static final String FEW_THREADS = yamlWith("server", "maxThreads: 12\nminThreads: 2");

    /** More than there are threads. */
    private static final int CLIENTS = 30;

    private final Semaphore stalled = new Semaphore(0);
    private final BlockingQueue<String> seen = new LinkedBlockingQueue<>();

    @Path("/later")
    public final class Later {
        @GET
        public void start(@Context HttpServletRequest request) {
            finishLater(request);
        }

        @GET
        @Path("provided")
        public void provided(@Context ServiceLocator services) {
            finishLater(services.getService(HttpServletRequest.class));
        }

        @GET
        @Path("chunks")
        public void chunks(@Suspended AsyncResponse async) throws IOException {
            async.register((ConnectionCallback) gone -> seen.add("disconnected"));
            ChunkedOutput<String> chunks = new ChunkedOutput<>(String.class);
            async.resume(chunks);
            new Thread(() -> {
                        try {
                            while (!chunks.isClosed()) {
                                chunks.write("x".repeat(1000));
                            }
                        } catch (IOException | RuntimeException clientGone) {
                            seen.add("failed");
                        }
                    })
                    .start();
        }

        @Path("located")
        public Object locate() {
            return new Managed();
        }
    }

    public static final class Managed {
        @GET
        @ManagedAsync
        public void thread(@Suspended AsyncResponse async) {
            async.resume(Thread.currentThread().getName());
        }
    }

    @PreMatching
    public static final class Rewrite implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            request.setRequestUri(
                    URI.create(request.getUriInfo().getRequestUri().toString().replace("/old", "/later")));
        }
    }

    private void finishLater(HttpServletRequest request) {
        AsyncContext async = request.startAsync();
        seen.add("started");
        async.start(async::complete);
    }

    private void setUp(Environment environment) {
        environment.jersey().register(new Later());
        filter(environment, "/inline/*", (request, response, chain) -> withoutBlocking(request, response));
        servlet(environment, "/servlet/*", this::withoutBlocking);
    }

    /** Reads an upload, or else writes 40 MB. */
    private void withoutBlocking(HttpServletRequest request, HttpServletResponse response) throws IOException {
        AsyncContext async = request.startAsync();
        async.setTimeout(Long.parseLong(request.getQueryString()));
        if (request.getMethod().equals("POST")) {
            request.getInputStream().setReadListener(new Upload(request.getInputStream(), async));
        } else {
            response.getOutputStream().setWriteListener(new Download(response.getOutputStream(), async));
        }
    }

    private final class Upload implements ReadListener {
        private final ServletInputStream in;
        private final AsyncContext async;

        Upload(ServletInputStream in, AsyncContext async) {
            this.in = in;
            this.async = async;
        }

        @Override
        public void onDataAvailable() throws IOException {
            while (in.isReady() && in.read() >= 0) {
                stalled.release();
            }
        }

        @Override
        public void onAllDataRead() {
            async.complete();
        }

        @Override
        public void onError(Throwable failure) {}
    }

    private final class Download implements WriteListener {
        private final ServletOutputStream out;
        private final AsyncContext async;
        private int left = 400;

        Download(ServletOutputStream out, AsyncContext async) {
            this.out = out;
            this.async = async;
        }

        @Override
        public void onWritePossible() throws IOException {
            while (out.isReady()) {
                if (left-- == 0) {
                    async.complete();
                    return;
                }
                out.write(new byte[100_000]);
            }
        }

        @Override
        public void onError(Throwable failure) {
            seen.add("failed");
            async.complete();
        }
    }

    @ParameterizedTest
    @CsvSource({"STOCK,/servlet/a", "CONNECTOR,/servlet/a", "CONNECTOR,/inline/a"})
    void clientsThatStallHoldNoThread(Way way, String path) throws Exception {
        RunningService service = start(way, FEW_THREADS, this::setUp);
        List<RawClient> downloads = service.sendOnEach(path + "?0", CLIENTS);
        List<RawReply> heads = downloads.stream().map(RawClient::readHead).toList();
        List<RawClient> uploads = Stream.generate(() -> stalledUpload(service, path + "?0"))
                .limit(CLIENTS)
                .toList();
        stalled.acquire(CLIENTS);

        assertThat(service.get("/text").summary()).isEqualTo("200 xx");

        assertThat(uploads)
                .allSatisfy(
                        upload -> assertThat(upload.send("b").read().status()).isEqualTo(200));
        uploads.forEach(RawClient::close);
        assertThat(downloads.get(0).readBody(heads.get(0), OutputStream.nullOutputStream()))
                .isEqualTo(40_000_000);
        downloads.forEach(RawClient::reset);
        await().until(() -> seen.size() == CLIENTS - 1);
    }

    private static RawClient stalledUpload(RunningService service, String target) {
        return new RawClient(service.port()).send(RawClient.request("POST " + target, null, "Content-Length: 2") + "a");
    }

    @ParameterizedTest
    @CsvSource({"STOCK,/servlet/a", "CONNECTOR,/servlet/a", "CONNECTOR,/inline/a"})
    void theTimeoutFiresWhileAnUploadStalls(Way way, String path) throws IOException {
        RunningService service = start(way, YAML, this::setUp);
        try (RawClient client = stalledUpload(service, path + "?200")) {
            assertThat(client.read().status()).isEqualTo(500);
        }
        assertThat(service.logLines()).singleElement().asString().contains("HTTP/1.1\" 500 ");
    }

    @Test
    void aReadThatOutlivesItsRequestFailsAndTakesNothingFromTheNext() throws Exception {
        RunningService service = start(
                Way.CONNECTOR,
                YAML,
                environment -> filter(environment, "/abandons/*", (request, response, chain) -> {
                    ServletInputStream in = request.getInputStream();
                    Thread reader = new Thread(() -> {
                        try {
                            seen.add("read " + in.readAllBytes().length);
                        } catch (IOException over) {
                            seen.add("failed");
                        }
                    });
                    reader.start();
                    await().until(() -> reader.getState() == Thread.State.WAITING || !reader.isAlive());
                    response.getOutputStream().close();
                }));
        try (RawClient client = stalledUpload(service, "/abandons/a")) {
            assertThat(client.read().status()).isEqualTo(200);
            assertThat(seen.take()).isEqualTo("failed");

            assertThat(client.send("b" + RawClient.request("POST /abandons/b", "next"))
                            .read()
                            .status())
                    .isEqualTo(200);
            assertThat(seen.take()).isEqualTo("read 4");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aResourceCanStartAsyncHoweverItIsReached(Way way) {
        RunningService service = start(way, YAML, environment -> {
            setUp(environment);
            environment.jersey().register(new Rewrite());
        });
        for (String path : List.of("/later/provided", "/later/provided", "/old", "/old", "/later")) {
            assertThat(service.get(path).status()).as(path).isEqualTo(204);
            assertThat(seen.poll()).isEqualTo("started");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aConnectionCallbackHearsOnceThatTheClientOfChunksHasLeft(Way way) throws Exception {
        RunningService service = start(way, YAML, this::setUp);
        RawClient client = service.sendOnEach("/later/chunks", 1).get(0);
        client.readHead();
        client.reset();

        assertThat(List.of(seen.take(), seen.take())).containsExactly("disconnected", "failed");
        service.close();
        assertThat(seen).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aManagedMethodRunsOnJerseysExecutorHoweverItIsReached(Way way) {
        assertThat(start(way, YAML, this::setUp).get("/later/located").summary())
                .startsWith("200 jersey-server-managed-async-executor");
    }
}
