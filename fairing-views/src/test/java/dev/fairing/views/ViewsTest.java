package dev.fairing.views;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairing.content.coding.Coding;
import dev.fairing.testkit.Ports;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import dev.fairing.views.document.Fields;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewsTest {
    private static final String ORDER =
            "{\"id\": 7, \"items\": [{\"price\": 1.10, \"note\": \"" + "x".repeat(3000) + "\"}, {\"price\": 1e400}]}";

    private final Served served = new Served(Views.builder().maxMemory(100_000).projection("brief", "id, items.price"));

    @AfterEach
    void stop() {
        served.close();
    }

    @Test
    void aWriteIsVisibleWhenItReturnsAndOnlyTheAdminPortTakesOne() throws IOException {
        assertThat(served.get("shop/7")).isEqualTo("status 404");
        assertThat(served.put("shop/7", ORDER).status()).isEqualTo(204);
        assertThat(served.get("shop/7")).isEqualTo(ORDER);
        for (Coding coding : Coding.available()) {
            RawReply reply = served.reply("shop/7", "Accept-Encoding: " + coding.token());
            assertThat(reply.header("Content-Encoding")).isEqualTo(coding.token());
            assertThat(coding.decoder(new ByteArrayInputStream(reply.bytes()))).hasContent(ORDER);
        }
        assertThat(RawClient.call(served.server.port(), "DELETE /views/shop/7", null)
                        .status())
                .isEqualTo(405);
        assertThat(served.delete("shop/7")).isEqualTo(204);
        assertThat(served.get("shop/7")).isEqualTo("status 404");
        assertThat(served.meter("bytes")).isZero();
    }

    @Test
    void aWriteHappensOnlyIfItsPreconditionHolds() {
        Preconditions.checkEachKind(served, served, "k");
        Preconditions.checkThatNoUpdateIsLost(List.of(served), "counter", 200);
    }

    @Test
    void theCodingWithTheHighestWeightIsSentAndAmongEqualsTheSmallest() {
        served.put("k", ORDER);
        Function<String, RawReply> accepting = codings -> served.reply("k", "Accept-Encoding: " + codings);
        assertThat(accepting.apply("br").bytes().length)
                .isLessThan(accepting.apply("gzip").bytes().length);
        assertThat(Stream.of(
                                "br;q=0.1, gzip;q=0.9",
                                "gzip, br",
                                "gzip;q=0.5, br;q=0.5",
                                "br;q=0.2, zstd;q=0, *;q=0.3",
                                "br;q=0.5, identity")
                        .map(codings -> accepting.apply(codings).header("Content-Encoding")))
                .containsExactly("gzip", "br", "br", "gzip", null);
    }

    @Test
    void theTagFollowsTheContent() {
        served.put("k", ORDER);
        String condition = "If-None-Match: " + served.reply("k").header("ETag");
        served.put("k", ORDER);
        assertThat(served.reply("k", condition).status()).isEqualTo(304);
        assertThat(served.reply("k?fields=id", condition).status()).isEqualTo(200);
        served.put("k", "1");
        assertThat(served.reply("k", condition).summary()).isEqualTo("200 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``               | there is no value
            {"a": 1,~ "b": } | line 2, column 7
            {"a": [1, 2      | line 1, column 12
            {} {}            | column 4: more follows
            "open            | line 1
            ["a\\qb"]        | line 1
            [01]             | line 1
            {"a": NaN}       | line 1
            """)
    void invalidJsonGetsItsPositionAndLeavesTheOldView(String json, String message) {
        served.put("k", "1");
        assertThat(served.put("k", json.replace('~', '\n')).summary())
                .startsWith("400 ")
                .contains("Invalid JSON", message);
        assertThat(served.get("k")).isEqualTo("1");
    }

    @Test
    void aBomIsDroppedAndOtherEncodingsAndExcessesAreRefused() {
        served.views.put("k", "\uFEFF[1,\r\n2]".getBytes(UTF_8));
        assertThat(served.get("k")).isEqualTo("[1,\r\n2]");
        assertThatThrownBy(() -> served.views.put("k", "\"Köln\"".getBytes(ISO_8859_1)))
                .hasMessageContaining("at byte 2: it is not UTF-8");
        assertThatThrownBy(() -> served.views.put("k", "[1]".getBytes(java.nio.charset.StandardCharsets.UTF_16LE)))
                .hasMessageContaining("Invalid JSON");
        assertThat(served.put("k", "[".repeat(100_000)).summary())
                .startsWith("400 ")
                .contains("nesting");
        assertThat(served.put("k".repeat(1025), "1").status()).isEqualTo(400);
        assertThatThrownBy(() -> served.views.put("k", new byte[(16 << 20) + 1]))
                .hasMessageContaining("may have 16777216 bytes");
    }

    @Test
    void aFullStoreRefusesAWriteAndLosesNothing() {
        int stored = 0;
        while (served.put("k" + stored, ORDER).status() == 204) {
            stored++;
        }
        assertThat(served.put("one-more", ORDER).summary()).startsWith("507 ").contains("full");
        assertThat(IntStream.range(0, stored).mapToObj(i -> served.get("k" + i)))
                .isNotEmpty()
                .containsOnly(ORDER);
        assertThat(served.put("k0", ORDER).status()).isEqualTo(204);
        served.delete("k0");
        assertThat(served.put("k" + stored % 10, ORDER).status()).isEqualTo(204);
        assertThat(served.meter("bytes")).isLessThanOrEqualTo(100_000);
    }

    @Test
    void projectionsKeepTheirFieldsAndEveryDigit() {
        served.put("k", ORDER);
        assertThat(served.get("k?projection=brief"))
                .isEqualTo("{\"id\":7,\"items\":[{\"price\":1.10},{\"price\":1e400}]}");
        assertThat(served.get("k?fields=items.price,absent,id")).isEqualTo(served.get("k?projection=brief"));
        assertThat(served.get("k?projection=brief&fields=items.note")).isEqualTo("{\"items\":[{},{}]}");
        served.put("k", "{\"id\":8}");
        assertThat(served.get("k?fields=items.price,absent,id")).isEqualTo("{\"id\":8}");
        assertThat(List.of(served.get("k?projection=other"), served.get("k?fields="), served.get("k?fields=a..b")))
                .containsOnly("status 400");
    }

    @Test
    void aProjectionIsWhatPruningTheTreeGives() throws IOException {
        SplittableRandom random = new SplittableRandom(8);
        ObjectMapper mapper = new ObjectMapper();
        for (int i = 0; i < 2_000; i++) {
            JsonNode tree = mapper.readTree(anyJson(random, 4));
            List<String> paths = Stream.generate(() -> random.ints(1 + random.nextInt(3), 0, 3)
                            .mapToObj(n -> "f" + n)
                            .collect(Collectors.joining(".")))
                    .limit(1 + random.nextInt(3))
                    .toList();
            byte[] projected = Fields.parse(String.join(",", paths)).project(mapper.writeValueAsBytes(tree));
            prune(tree, "", paths);
            assertThat(mapper.readTree(projected)).as(paths.toString()).isEqualTo(tree);
        }
    }

    private static String anyJson(SplittableRandom random, int depth) {
        return switch (random.nextInt(depth == 0 ? 2 : 6)) {
            case 0 -> List.of("null", "true", "-1.5", "3").get(random.nextInt(4));
            case 1 -> "\"é\\n\\\"\\ud83d\\ude00\"";
            case 2 ->
                Stream.generate(() -> anyJson(random, depth - 1))
                        .limit(random.nextInt(3))
                        .collect(Collectors.joining(",", "[", "]"));
            default ->
                IntStream.range(0, random.nextInt(4))
                        .mapToObj(n -> "\"f" + n + "\":" + anyJson(random, depth - 1))
                        .collect(Collectors.joining(",", "{", "}"));
        };
    }

    private static void prune(JsonNode node, String prefix, List<String> paths) {
        if (node instanceof ObjectNode object) {
            object.properties()
                    .removeIf(field -> paths.stream()
                            .noneMatch(path -> (path + ".").startsWith(prefix + field.getKey() + ".")
                                    || prefix.startsWith(path + ".")));
            object.properties().forEach(field -> prune(field.getValue(), prefix + field.getKey() + ".", paths));
        } else {
            node.forEach(element -> prune(element, prefix, paths));
        }
    }

    @Test
    void aMissingTrustStoreIsNamedAsMissing(@TempDir Path folder) throws IOException {
        String missing = folder.resolve("missing").toString();
        String nowhere = "127.0.0.1:" + Ports.free();
        assertThatThrownBy(Views.builder()
                        .kafka(nowhere)
                        .kafkaConfig(Map.of("security.protocol", "SSL", "ssl.truststore.location", missing))::start)
                .isInstanceOf(ViewException.class)
                .hasMessageContaining(missing + " does not exist");
        Path settings = Files.writeString(
                folder.resolve("driver.conf"),
                "datastax-java-driver.advanced.ssl-engine-factory { class = DefaultSslEngineFactory, truststore-path = \""
                        + missing + "\" }");
        try (Served durable = new Served(Views.builder().cassandra(nowhere).cassandraConfig(settings))) {
            durable.awaitFault("driver cannot be used", missing + " does not exist");
        }
    }
}
