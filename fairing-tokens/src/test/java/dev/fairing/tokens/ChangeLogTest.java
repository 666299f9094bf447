package dev.fairing.tokens;

import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.TokenRequest.query;
import static dev.fairing.tokens.TokenRequest.reduce;
import static dev.fairing.tokens.TokenRequest.register;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.netty.accesslog.AccessLogOptions;
import dev.fairing.testkit.Manual;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeLogTest {
    @Test
    void eachChangeIsOneLineOfJson(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("changes.log");
        String key = "a\"}\n{\\é";
        try (TokenService tokens = TokenService.builder().changeLog(file).start()) {
            Stream.of(
                            register(key, 1),
                            reduce(key).withId("a"),
                            reduce(key).withId("a"),
                            reduce(key),
                            query(key),
                            reduce(""))
                    .forEach(request -> tokens.send(request).join());
            assertThat(tokens.fault()).isEmpty();
        }
        List<String> lines = new ArrayList<>();
        for (String line : Files.readAllLines(file)) {
            JsonNode json = new ObjectMapper().readTree(line);
            assertThat(json.get("key").asText()).isEqualTo(key);
            assertThat(Instant.parse(json.get("time").asText())).isBeforeOrEqualTo(Instant.now());
            lines.add(json.get("type").asText() + " " + json.get("remaining") + " "
                    + json.path("replayed").asBoolean());
        }
        assertThat(lines).containsExactly("register 1 false", "reduce 0 false", "reduce 0 true");
    }

    @Test
    void aLogThatCannotBeWrittenStopsChangesAndLosesNone() {
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        AtomicBoolean broken = new AtomicBoolean(true);
        TokenServiceBuilder settings = TokenService.builder();
        settings.changeLog = AccessLogOptions.toSink(lines -> {
                    if (broken.get()) {
                        throw new IOException("No space left on device");
                    }
                    return java.nio.channels.Channels.newChannel(written).write(lines);
                })
                .bufferSize(4_000);
        long granted;
        try (TokenService tokens = settings.start()) {
            Served.expect(tokens, register("k", 1_000), GRANTED, 1_000);
            granted = Served.all(tokens, 500, i -> reduce("k")).stream()
                    .filter(TokenResult::granted)
                    .count();
            assertThat(granted).isBetween(1L, 100L);
            Served.expect(tokens, query("k"), GRANTED, 1_000 - granted);
            await().untilAsserted(
                            () -> assertThat(tokens.fault()).get().asString().contains("change log", "No space"));
            broken.set(false);
            await().until(() -> tokens.send(reduce("k")).join().granted());
        }
        assertThat(written.toString(UTF_8).lines()).hasSize((int) granted + 2).doesNotHaveDuplicates();
    }

    @Test
    void theManualShowsARealLine(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("changes.log");
        try (TokenService tokens = TokenService.builder().changeLog(file).start()) {
            tokens.send(register("tickets", 100)).join();
            tokens.send(reduce("tickets", 2).withId("order-17")).join();
        }
        assertThat(Files.readString(file))
                .endsWith(Manual.snippet("tokens.md", "json").text().replaceFirst(".*?Z", "Z"));
    }
}
