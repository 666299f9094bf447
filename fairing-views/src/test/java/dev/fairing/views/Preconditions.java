package dev.fairing.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.RawReply;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What every store that takes conditional writes must do. */
final class Preconditions {
    private Preconditions() {}

    /** Each write goes to another server than the one before it. */
    static void checkEachKind(Served a, Served b, String key) {
        String first = "\"" + "1".repeat(500) + "\"";
        assertThat(a.put(key, first, "If-Match: *").status()).isEqualTo(412);
        assertThat(b.put(key, first, "If-None-Match: *").status()).isEqualTo(204);
        assertThat(a.put(key, "2", "If-None-Match: *").status()).isEqualTo(412);
        String plain = a.reply(key).header("ETag");
        String coded = b.reply(key, "Accept-Encoding: gzip").header("ETag");
        assertThat(coded).isNotEqualTo(plain);

        assertThat(Stream.of(
                                "If-Match: W/" + plain,
                                "If-None-Match: \"other\", W/" + plain,
                                "If-None-Match: " + plain.replace("\"", ""),
                                "If-Unmodified-Since: Sat, 01 Jan 2000 00:00:00 GMT")
                        .map(header -> a.put(key, "2", header).status()))
                .containsExactly(412, 412, 400, 501);
        assertThat(a.get(key)).isEqualTo(first);

        assertThat(a.put(key, "2", "If-Match: \"other\", " + coded).status()).isEqualTo(204);
        assertThat(b.put(key, "3", "If-Match: " + plain).status()).isEqualTo(412);
        assertThat(b.delete(key, "If-Match: " + plain)).isEqualTo(412);
        assertThat(b.get(key)).isEqualTo("2");
        assertThat(a.delete(key, "If-Match: " + b.reply(key).header("ETag"))).isEqualTo(204);
        assertThat(b.put(key, "4", "If-None-Match: *").status()).isEqualTo(204);
        assertThat(a.put(key, "5").status()).isEqualTo(204);
        assertThat(a.get(key)).isEqualTo("5");
    }

    /** Four writers count up by reading and writing back. No two of them may be granted the same step. */
    static void checkThatNoUpdateIsLost(List<Served> servers, String key, int steps) {
        await().atMost(Duration.ofSeconds(60))
                .until(() -> servers.get(0).put(key, "0").status() == 204);
        Queue<Integer> granted = new ConcurrentLinkedQueue<>();
        IntStream.range(0, 4)
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> countUp(servers.get(writer % servers.size()), key, steps, granted),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(writer -> writer.orTimeout(2, TimeUnit.MINUTES).join());
        assertThat(granted).doesNotHaveDuplicates().hasSizeGreaterThan(steps / 2);
    }

    private static void countUp(Served served, String key, int steps, Queue<Integer> granted) {
        for (RawReply read = served.reply(key); Integer.parseInt(read.text()) < steps; read = served.reply(key)) {
            int next = Integer.parseInt(read.text()) + 1;
            int status = served.put(key, Integer.toString(next), "If-Match: " + read.header("ETag"))
                    .status();
            // After a 503, which is a timeout among competing transactions, it may or may not have been written.
            assertThat(status).isIn(204, 412, 503);
            if (status == 204) {
                granted.add(next);
            }
        }
    }
}
