package dev.fairing.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.standalone.FairingServer;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import dev.fairing.testkit.Warnings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Views behind a real server. */
final class Served implements AutoCloseable {
    final Views views;
    final FairingServer server;

    Served(ViewsBuilder settings) {
        views = settings.start();
        server = FairingServer.builder()
                .host("127.0.0.1")
                .port(0)
                .withoutAccessLog()
                .register(new NonBlockingViewsResource(views))
                .registerOnAdminPort(new ViewsAdminResource(views))
                .start();
    }

    Served ready() {
        await().atMost(Duration.ofSeconds(60)).until(views::isReady);
        return this;
    }

    RawReply reply(String key, String... headers) {
        return RawClient.call(server.port(), "GET /views/" + key, null, headers);
    }

    /** The view, or the status if there is none. */
    String get(String key) {
        RawReply reply = reply(key);
        return reply.status() == 200 ? reply.text() : "status " + reply.status();
    }

    void awaitView(String key, String expected) {
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(get(key)).isEqualTo(expected));
    }

    RawReply put(String key, String json, String... headers) {
        return RawClient.call(server.adminPort(), "PUT /views/" + key, json, headers);
    }

    int delete(String key, String... headers) {
        return RawClient.call(server.adminPort(), "DELETE /views/" + key, null, headers)
                .status();
    }

    void awaitFault(String... parts) {
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(views.fault().orElse("")).contains(parts));
    }

    /** Fails unless health keeps saying the same through several of its checks. */
    void expectSteadyFault(String... parts) {
        awaitFault(parts);
        Optional<String> first = views.fault();
        await().during(Duration.ofMillis(2_500))
                .pollInterval(Duration.ofMillis(20))
                .failFast(() -> assertThat(views.fault()).isEqualTo(first))
                .until(() -> true);
        assertThat(first.orElseThrow()).hasLineCount(1);
    }

    /** The one line that was logged. On a busy machine the first attempt can time out, which gets a line before it. */
    static String onlyRefusalIn(Warnings warnings) {
        List<String> lines = warnings.lines();
        assertThat(lines).hasSizeBetween(1, 2);
        if (lines.size() == 2) {
            assertThat(lines.get(0)).contains("has not answered yet");
            assertThat(lines.get(1)).doesNotContain("has not answered yet");
        }
        return lines.get(lines.size() - 1);
    }

    long meter(String name) {
        return views.meters().get("fairing.views." + name).getAsLong();
    }

    @Override
    public void close() {
        server.close();
        views.close();
    }
}
