package dev.fairing.tokens;

import static dev.fairing.tokens.TokenRequest.register;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.Redis;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Starts servers and services for one test, and stops them after it. */
abstract class WithRedis {
    static final Duration AMPLE = Duration.ofSeconds(30);

    @TempDir
    Path folder;

    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    <T extends AutoCloseable> T keep(T thing) {
        open.push(thing);
        return thing;
    }

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable thing : open) {
            thing.close();
        }
    }

    Redis redis(String... settings) throws IOException {
        return keep(Redis.start(folder, settings));
    }

    Redis replicaOf(Redis master) throws IOException {
        Redis replica = redis("replicaof 127.0.0.1 " + master.port());
        master.awaitReply("SET linked yes\r\nWAIT 1 100", ":1");
        return replica;
    }

    static TokenServiceBuilder on(int port) {
        return TokenService.builder().redis("redis://127.0.0.1:" + port).deadline(AMPLE);
    }

    /** A service in which the stock "k" was registered with ten tokens. */
    TokenService withTen(TokenServiceBuilder settings) {
        TokenService tokens = keep(settings.start());
        await().atMost(AMPLE)
                .until(() -> tokens.send(register("k", 10).withId("new")).join().granted());
        return tokens;
    }
}
