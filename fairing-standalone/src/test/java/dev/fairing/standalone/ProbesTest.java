package dev.fairing.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import jakarta.ws.rs.GET;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProbesTest extends ServerTest {
    private final CountDownLatch released = new CountDownLatch(1);
    private final List<String> events = new CopyOnWriteArrayList<>();

    @jakarta.ws.rs.Path("/")
    public class Slow {
        @GET
        public String quick() {
            return "ok";
        }

        @GET
        @jakarta.ws.rs.Path("slow")
        public String slow() throws InterruptedException {
            events.add("begun");
            released.await();
            events.add("ended");
            return "ok";
        }
    }

    private RawReply probe(String path) {
        return RawClient.call(server.probePort(), "GET " + path, null);
    }

    @Test
    void theProbePortShowsOnlyWhetherTheServerIsAliveAndReady() {
        AtomicBoolean deadlocked = new AtomicBoolean();
        builder.adminPort(0)
                .probePort(0)
                .healthCheck("database", () -> {
                    throw new IOException("db.internal is away");
                })
                .livenessCheck(
                        "threads",
                        HealthCheck.unless(() -> Optional.of("deadlock").filter(why -> deadlocked.get())));
        serve(new Slow());
        assertThat(probe("/live").status()).isEqualTo(200);
        assertThat(probe("/ready").summary())
                .startsWith("503")
                .contains("\"database\":{\"healthy\":false}")
                .doesNotContain("internal");
        assertThat(admin("/healthcheck/ready").summary()).startsWith("503").contains("db.internal");
        assertThat(Stream.of("/metrics", "/healthcheck", "/fairing-vitals", "/")
                        .map(path -> probe(path).status()))
                .containsOnly(404);
        deadlocked.set(true);
        assertThat(probe("/live").status()).isEqualTo(503);
    }

    @Test
    void aCheckThatHangsFailsHoldsOneThreadAndRecovers() {
        Semaphore stuck = new Semaphore(0);
        AtomicInteger runs = new AtomicInteger();
        builder.adminPort(0)
                .healthCheckTimeout(Duration.ofMillis(500))
                .healthCheck("fine", () -> {})
                .healthCheck("stuck", () -> {
                    runs.incrementAndGet();
                    stuck.acquireUninterruptibly();
                });
        serve(new Slow());
        List<RawClient> clients = IntStream.range(0, 40)
                .mapToObj(n -> new RawClient(server.adminPort()).send(RawClient.request("GET /healthcheck", null)))
                .toList();
        assertThat(admin("/ping").status()).isEqualTo(200);
        for (RawClient client : clients) {
            try (client) {
                assertThat(client.read().summary())
                        .startsWith("500")
                        .contains("not returned within 500 ms", "\"fine\":{\"healthy\":true}");
            }
        }
        assertThat(admin("/healthcheck").status()).isEqualTo(500);
        assertThat(runs).hasValue(1);
        stuck.release(1_000);
        await().until(() -> admin("/healthcheck").status() == 200);
    }

    @Test
    void aCheckNeverRunsTwiceAtOnceAndEveryCallerGetsAResult() {
        AtomicInteger inside = new AtomicInteger();
        try (CheckRunner runner = new CheckRunner(
                Map.of("alone", () -> {
                    assertThat(inside.incrementAndGet()).isOne();
                    LockSupport.parkNanos(1_000);
                    inside.decrementAndGet();
                }),
                Duration.ofMinutes(1))) {
            List<CompletableFuture<Boolean>> callers = IntStream.range(0, 4)
                    .mapToObj(n -> CompletableFuture.supplyAsync(
                            () -> IntStream.range(0, 2_000)
                                    .allMatch(i -> runner.run(List.of("alone"))
                                            .join()
                                            .get("alone")
                                            .isEmpty()),
                            task -> new Thread(task).start()))
                    .toList();
            assertThat(callers).allMatch(CompletableFuture::join);
        }
    }

    @Test
    void requestsThatEndBeforeAndWhileTheMetricsLoadAreAllTimed() {
        serve(new Slow());
        List<CompletableFuture<Void>> clients = IntStream.range(0, 4)
                .mapToObj(n -> CompletableFuture.runAsync(
                        () -> {
                            try (RawClient client = new RawClient(server.port())) {
                                for (int i = 0; i < 500; i++) {
                                    client.send(RawClient.request("GET /", null))
                                            .read();
                                    if (n == 0 && i == 100) {
                                        server.metrics();
                                    }
                                }
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();
        clients.forEach(CompletableFuture::join);
        server.close();
        assertThat(server.metrics().get("http.server.requests").timer().count()).isEqualTo(2_000);
    }

    @Test
    void aStopFailsReadinessServesOnAndRunsTheCallbacksLast() {
        builder.probePort(0)
                .drainDelay(Duration.ofSeconds(2))
                .shutdownGracePeriod(Duration.ofSeconds(30))
                .onStop(() -> events.add("first added"))
                .onStop(() -> {
                    throw new IOException("It does not stop the others");
                })
                .onStop(() -> events.add("last added"));
        serve(new Slow());
        assertThat(probe("/ready").status()).isEqualTo(200);
        CompletableFuture<Void> closed = CompletableFuture.runAsync(server::close, task -> new Thread(task).start());
        await().pollDelay(Duration.ZERO).until(() -> probe("/ready").status() == 503);
        assertThat(get("/")).isEqualTo("200 ok");
        try (RawClient client = new RawClient(server.port()).send(RawClient.request("GET /slow", null))) {
            await().untilAsserted(() -> assertThatThrownBy(() -> new RawClient(server.port()).close())
                    .isNotNull());
            assertThat(probe("/live").status()).isEqualTo(200);
            released.countDown();
            assertThat(client.read().status()).isEqualTo(200);
        }
        closed.join();
        assertThat(events).containsExactly("begun", "ended", "last added", "first added");
    }
}
