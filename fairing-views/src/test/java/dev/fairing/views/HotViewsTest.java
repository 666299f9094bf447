package dev.fairing.views;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import org.junit.jupiter.api.Test;

class HotViewsTest {
    private static String view(int version) {
        return "\"" + Integer.toString(version % 10).repeat(600_000 + version) + "\"";
    }

    @Test
    void aViewThatIsSentOftenArrivesWholeAndIsReplacedAtOnce() {
        try (Served served = new Served(Views.builder());
                RawClient client = new RawClient(served.server.port())) {
            for (int version = 0; version < 4; version++) {
                String view = view(version);
                served.views.put("k", view.getBytes(UTF_8));
                client.send(RawClient.request("GET /views/k", null).repeat(40));
                for (int i = 0; i < 40; i++) {
                    assertThat(client.read().text().equals(view))
                            .as("reply %d of version %d", i, version)
                            .isTrue();
                }
                assertThat(served.reply("k", "Range: bytes=1-3").text()).isEqualTo(view.substring(1, 4));
            }
        }
    }

    @Test
    void eachOfManyQuickRepliesHasItsOwnHead() {
        String view = "\"" + "7".repeat(40_000) + "\"";
        try (Served served = new Served(Views.builder());
                RawClient client = new RawClient(served.server.port())) {
            served.views.put("k", view.getBytes(UTF_8));
            for (int round = 0; round < 5; round++) {
                client.send(RawClient.request("GET /views/k", null).repeat(600));
                for (int i = 0; i < 600; i++) {
                    RawReply reply = client.read();
                    assertThat(reply.text().equals(view) && reply.header("Connection") == null)
                            .as("reply %d", i)
                            .isTrue();
                }
                RawReply last = served.reply("k", "Connection: close");
                assertThat(last.header("Connection")).isEqualTo("close");
                assertThat(last.text().equals(view)).isTrue();
            }
        }
    }
}
