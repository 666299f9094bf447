package dev.fairing.dropwizard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.Repository;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A service with a small heap under too much load, with a full heap, and with a request log that takes nothing. */
@Tag("slow")
class SurvivalTest {
    private static final List<String> SMALL_HEAP = List.of("-Xmx128m");

    @TempDir
    Path folder;

    @Test
    void theDefaultsSurviveMoreWaitingUploadsThanTheHeapCouldHold() throws Exception {
        String upload = RawClient.request("POST /api/load", "u".repeat(100_000));
        try (ChildService service = new ChildService(Way.CONNECTOR, folder, ChildService.YAML, SMALL_HEAP)) {
            List<RawClient> clients = Stream.generate(() -> new RawClient(service.port).send(upload))
                    .limit(3000)
                    .toList();
            assertThat(service.admin("GET /healthcheck").status()).isEqualTo(200);
            service.admin("POST /tasks/release");

            assertThat(clients)
                    .map(client -> client.read().summary())
                    .contains("200 100000")
                    .allMatch(reply -> reply.matches("200 100000|503 .*"));
            clients.forEach(RawClient::close);
            assertThat(service.get("/api/load").summary()).isEqualTo("200 pong");
            assertThat(service.output()).doesNotContain("OutOfMemoryError");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"streamed", "whole", "collected"})
    void downloadsThatStallDoNotFillTheHeap(String kind) throws Exception {
        String download = RawClient.request(
                "GET /api/load/" + kind, null, "Accept-Encoding: " + (kind.equals("collected") ? "gzip" : "identity"));
        try (ChildService service = new ChildService(Way.CONNECTOR, folder, ChildService.YAML, SMALL_HEAP)) {
            List<RawClient> clients = Stream.generate(() -> new RawClient(service.port).send(download))
                    .limit(700)
                    .toList();
            assertThat(clients).map(client -> client.readHead().status()).containsOnly(200);
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> service.get("/api/load/writing").text().equals("0"));

            assertThat(service.get("/api/load/" + kind).bytes())
                    .hasSize(kind.equals("collected") ? 2 << 20 : OperatedApplication.DOWNLOAD_SIZE);
            assertThat(service.admin("GET /healthcheck").status()).isEqualTo(200);
            assertThat(service.output()).doesNotContain("OutOfMemoryError");
            clients.forEach(RawClient::reset);
        }
    }

    @Test
    void linesThatAreLoggedJustBeforeAnExitAreAllWritten() throws Exception {
        try (ChildService service = new ChildService(Way.CONNECTOR, folder, ChildService.YAML, List.of())) {
            service.get("/api/load/exit?lines=20");
            service.terminate();

            assertThat(service.output().lines().filter(line -> line.contains("LINE ")))
                    .containsExactlyElementsOf(IntStream.range(0, 20)
                            .mapToObj(line -> "INFO [] LINE " + line)
                            .toList());
        }
    }

    @Test
    void healthNamesARequestLogWhoseFileCannotGrow() throws Exception {
        String yaml = ChildService.YAML.replace(
                "{appenders: []}", "{appenders: [{type: file, currentLogFilename: /dev/full, archive: false}]}");
        try (ChildService service = new ChildService(Way.CONNECTOR, folder, yaml, List.of())) {
            assertThat(service.get("/api/load").status()).isEqualTo(200);

            await().untilAsserted(
                            () -> assertThat(service.admin("GET /healthcheck").summary())
                                    .startsWith("500")
                                    .contains("/dev/full", "No space left"));
        }
    }

    @Test
    void everyUploadOfAnHttp2FloodGetsAWholeReply() throws Exception {
        Path body = Files.write(folder.resolve("body"), new byte[100_000]);
        String yaml = ChildService.YAML.replace("useForwardedHeaders", "http2: true, useForwardedHeaders");
        try (ChildService service = new ChildService(Way.CONNECTOR, folder, yaml, SMALL_HEAP)) {
            Process flood = new ProcessBuilder(
                            Repository.program("h2load").toString(),
                            "-n",
                            "10000",
                            "-c",
                            "40",
                            "-m",
                            "250",
                            "-d",
                            body.toString(),
                            "http://127.0.0.1:" + service.port + "/api/load")
                    .redirectErrorStream(true)
                    .start();
            await().atMost(Duration.ofSeconds(60)).until(() -> service.output().contains("Requests are getting 503"));
            service.admin("POST /tasks/release");

            assertThat(new String(flood.getInputStream().readAllBytes(), UTF_8))
                    .contains("10000 done", " 0 errored")
                    .containsPattern("status codes: [1-9]\\d* 2xx");
        }
    }

    @Test
    void afterTheHeapWasFullEveryLoopServesAgainAndSigtermEndsTheProcess() throws Exception {
        String yaml = ChildService.YAML.replace(
                "{appenders: []}",
                "{appenders: [{type: file, currentLogFilename: '%s', archive: false}]}"
                        .formatted(folder.resolve("requests")));
        try (ChildService service = new ChildService(Way.CONNECTOR, folder, yaml, SMALL_HEAP)) {
            AtomicBoolean filled = new AtomicBoolean();
            service.get("/api/load");
            service.admin("GET /healthcheck");
            Crowd.run(5, thread -> {
                do {
                    try (RawClient client = new RawClient(service.port)) {
                        client.send(RawClient.request(thread == 0 ? "GET /api/load/fill" : "GET /api/load", null))
                                .read();
                    } catch (UncheckedIOException lost) {
                        // While the heap is full, any request may fail.
                    }
                    filled.compareAndSet(false, thread == 0);
                } while (!filled.get());
            });

            // New connections go to the loops in turn.
            for (int i = 0; i < 8; i++) {
                assertThat(service.get("/api/load?afterwards").summary()).isEqualTo("200 pong");
            }
            assertThat(service.admin("GET /healthcheck").status()).isEqualTo(200);
            service.terminate();
            assertThat(Files.readAllLines(folder.resolve("requests")))
                    .filteredOn(line -> line.contains("afterwards"))
                    .hasSize(8);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'%r', The access log cannot write to System.out",
        "'%r %reqCookie{a}', The request log has taken nothing"
    })
    void healthNamesARequestLogWhosePipeNobodyReads(String pattern, String fault) throws Exception {
        String yaml = ChildService.YAML.replace(
                "{appenders: []}", "{appenders: [{type: console, logFormat: '" + pattern + "'}]}");
        try (ChildService service = new ChildService(Way.CONNECTOR, folder, yaml, List.of())) {
            assertThat(service.admin("GET /healthcheck").status()).isEqualTo(200);
            // As on stock, a request that waits for its log holds up the next one on its connection.
            for (int i = 0; i < 400; i++) {
                service.get("/api/load?" + "q".repeat(1000));
            }

            await().atMost(Duration.ofSeconds(20))
                    .pollInterval(Duration.ofSeconds(1))
                    .untilAsserted(
                            () -> assertThat(service.admin("GET /healthcheck").summary())
                                    .startsWith("500")
                                    .contains(fault));
        }
    }
}
