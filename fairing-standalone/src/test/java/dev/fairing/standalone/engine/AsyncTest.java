package dev.fairing.standalone.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.NonBlocking;
import dev.fairing.standalone.ServerTest;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import jakarta.ws.rs.ForbiddenException;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.CompletionCallback;
import jakarta.ws.rs.container.ConnectionCallback;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

public class AsyncTest extends ServerTest {
    @Path("/")
    public static class Resource {
        final BlockingQueue<AsyncResponse> parked = new LinkedBlockingQueue<>();

        @GET
        @Path("park")
        public void park(@Suspended AsyncResponse response) {
            parked.add(response);
        }

        @GET
        @Path("now")
        public void now(@Suspended AsyncResponse response) {
            response.resume("now");
        }

        @GET
        @Path("throws")
        public void fails(@Suspended AsyncResponse response) {
            throw new ForbiddenException();
        }

        @GET
        @Path("void")
        public CompletionStage<Void> nothing() {
            return CompletableFuture.runAsync(() -> {});
        }

        @GET
        @Path("thread")
        public String thread() {
            return Thread.currentThread().getName();
        }

        @GET
        @Path("loop")
        @NonBlocking
        public String loop() {
            return thread();
        }

        @POST
        @Path("loop")
        @NonBlocking
        public String loop(String body) {
            return thread();
        }

        @GET
        @Path("loop/stream")
        @NonBlocking
        public StreamingOutput stream() {
            return out -> out.write(thread().getBytes(UTF_8));
        }

        @GET
        @Path("loop/release")
        @NonBlocking
        public void release() {
            parked.remove().resume((StreamingOutput) out -> out.write(thread().getBytes(UTF_8)));
        }

        @GET
        @Path("virtual")
        public String virtual() {
            return Thread.currentThread().toString();
        }
    }

    private final Resource resource = new Resource();

    private RawClient park() {
        return new RawClient(server.port()).send(RawClient.request("GET /park", null));
    }

    @Test
    void aSuspendedRequestHoldsNoWorkerAndIsResumedOnce() throws Exception {
        builder.maxWorkers(1);
        serve(resource);
        try (RawClient client = park()) {
            AsyncResponse response = resource.parked.take();
            CompletableFuture<Optional<Throwable>> completed = new CompletableFuture<>();
            response.register((CompletionCallback) failure -> completed.complete(Optional.ofNullable(failure)));
            assertThat(List.of(get("/now"), get("/void"))).containsExactly("200 now", "204");
            assertThat(get("/throws")).startsWith("403 ");
            assertThat(List.of(response.resume("first"), response.resume("second"), response.cancel()))
                    .containsExactly(true, false, false);
            assertThat(client.read().summary()).isEqualTo("200 first");
            assertThat(completed.get()).isEmpty();
        }
    }

    @Test
    void aTimeoutIsA503UnlessItsHandlerAnswersOrExtendsIt() throws Exception {
        serve(resource);
        try (RawClient client = park()) {
            resource.parked.take().setTimeout(10, TimeUnit.MILLISECONDS);
            assertThat(client.read().summary()).startsWith("503 {\"code\":503");
        }
        try (RawClient client = park()) {
            AsyncResponse response = resource.parked.take();
            response.setTimeoutHandler(first -> {
                first.setTimeoutHandler(second -> second.resume("second timeout"));
                first.setTimeout(100, TimeUnit.MILLISECONDS);
            });
            response.setTimeout(10, TimeUnit.MILLISECONDS);
            assertThat(client.read().summary()).isEqualTo("200 second timeout");
        }
    }

    @Test
    void cancellingSaysWhenToRetry() throws Exception {
        serve(resource);
        try (RawClient client = park()) {
            assertThat(resource.parked.take().cancel(30)).isTrue();
            RawReply reply = client.read();
            assertThat(reply.status() + " " + reply.header("Retry-After")).isEqualTo("503 30");
        }
    }

    @Test
    void aVanishedClientEndsItsSuspendedRequest() throws Exception {
        serve(resource);
        RawClient client = park();
        AsyncResponse response = resource.parked.take();
        CompletableFuture<AsyncResponse> gone = new CompletableFuture<>();
        response.register((ConnectionCallback) gone::complete);
        client.reset();
        assertThat(gone.get().resume("too late")).isFalse();
    }

    @Test
    void ofRacingResumesCancelsAndTimeoutsExactlyOneAnswers() throws Exception {
        serve(resource);
        ExecutorService racers = Executors.newFixedThreadPool(2);
        try (RawClient client = new RawClient(server.port())) {
            for (int i = 0; i < 1500; i++) {
                client.send(RawClient.request("GET /park", null));
                AsyncResponse response = resource.parked.take();
                response.setTimeout(1 + i % 200, TimeUnit.MICROSECONDS);
                String mine = "reply " + i;
                List<Future<Boolean>> won =
                        racers.invokeAll(List.<Callable<Boolean>>of(() -> response.resume(mine), response::cancel));
                String reply = client.read().summary();
                assertThat(won.get(0).get() && won.get(1).get()).isFalse();
                assertThat(reply).startsWith(won.get(0).get() ? "200 " + mine : "503");
            }
        } finally {
            racers.shutdown();
        }
    }

    @Test
    void onlyAMarkedMethodRunsOnTheLoopAndOnlyWhileNothingWouldWait() throws Exception {
        serve(resource);
        assertThat(List.of(get("/loop"), post("/loop", "small")))
                .allMatch(thread -> thread.startsWith("200 fairing-loop"));
        assertThat(List.of(get("/thread"), post("/loop", "x".repeat(100_000)), get("/loop/stream")))
                .allMatch(thread -> thread.startsWith("200 fairing-worker"));
        try (RawClient client = park()) {
            await().until(() -> !resource.parked.isEmpty());
            assertThat(get("/loop/release")).isEqualTo("204");
            assertThat(client.read().text()).startsWith("fairing-worker");
        }
    }

    @NonBlocking
    public static class Marked extends Resource {}

    @Test
    void aMarkOnTheClassCoversInheritedMethods() {
        serve(new Marked());
        assertThat(get("/thread")).startsWith("200 fairing-loop");
    }

    @Test
    void virtualThreadsRunTheResourcesOrSayWhichJdkTheyNeed() {
        builder.virtualThreads(true);
        if (Runtime.version().feature() < 21) {
            assertThatThrownBy(() -> serve(resource)).hasMessageContaining("JDK 21 or later");
        } else {
            serve(resource);
            assertThat(get("/virtual")).startsWith("200 VirtualThread");
        }
    }
}
