package dev.fairing.dropwizard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.Repository;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A service with {@code enableVirtualThreads}, on JDK 25. */
@Tag("slow")
class VirtualThreadsTest {
    @ParameterizedTest
    @EnumSource(names = {"STOCK", "CONNECTOR"})
    void asynchronousCallsWorkAndMaxThreadsHolds(Way way, @TempDir Path folder) throws Exception {
        String yaml = ChildService.YAML
                .replace("  rootPath", "  enableVirtualThreads: true\n  maxThreads: 16\n  rootPath")
                .replace(
                        "useForwardedHeaders",
                        way == Way.STOCK
                                ? "useForwardedHeaders"
                                : "limits: {maxQueuedRequests: 24}, useForwardedHeaders");
        try (ChildService service = new ChildService(way, folder, yaml, List.of(), Repository.program("java25"))) {
            assertThat(Stream.of("/api/load/async", "/dispatch", "/timeout", "/api/a b")
                            .map(target -> service.get(target).status()))
                    .containsExactly(204, 200, 500, 400);
            if (way == Way.CONNECTOR) {
                assertLimits(service);
            }
        }
    }

    private static void assertLimits(ChildService service) {
        List<RawClient> clients = Stream.generate(
                        () -> new RawClient(service.port).send(RawClient.request("GET /api/load/held", null)))
                .limit(16 + 24 + 1)
                .toList();
        await().until(() -> service.output().contains("Requests are getting 503"));
        service.admin("POST /tasks/release");

        assertThat(clients)
                .map(client -> client.read().summary())
                .allMatch(reply -> reply.matches("200 true (\\d|1[0-6])|503 .*"))
                .filteredOn(reply -> reply.startsWith("200"))
                .hasSizeBetween(39, 40);
        clients.forEach(RawClient::close);
    }
}
