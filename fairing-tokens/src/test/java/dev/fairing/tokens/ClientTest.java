package dev.fairing.tokens;

import static dev.fairing.tokens.Outcome.DENIED;
import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.Outcome.OUTCOME_UNKNOWN;
import static dev.fairing.tokens.Outcome.OVERLOADED;
import static dev.fairing.tokens.Served.expect;
import static dev.fairing.tokens.TokenRequest.query;
import static dev.fairing.tokens.TokenRequest.reduce;
import static dev.fairing.tokens.TokenRequest.register;
import static dev.fairing.tokens.TokenRequest.restock;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.netty.Tls;
import dev.fairing.testkit.Keys;
import dev.fairing.testkit.Ports;
import dev.fairing.testkit.Proxy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("thorough")
class ClientTest {
    private final Served served = new Served(TokenService.builder());

    @BeforeEach
    void registerTen() {
        served.expect(register("k", 10), GRANTED, 10);
    }

    @AfterEach
    void close() {
        served.close();
    }

    private static TokenClientBuilder of(int... ports) {
        return TokenClient.builder(
                IntStream.of(ports).mapToObj(port -> "localhost:" + port).collect(Collectors.joining(", ")));
    }

    @Test
    void aLostReplyAndASilentOrDeadServerAreRetriedWithTheSameId() throws IOException {
        try (Proxy proxy = new Proxy(served.server.port());
                TokenClient client = of(Ports.free(), proxy.port())
                        .timeout(Duration.ofSeconds(6))
                        .start()) {
            proxy.dropNextReply();
            assertThat(expect(client, reduce("k"), GRANTED, 9).replayed()).isTrue();
            proxy.stall();
            expect(client, reduce("k"), GRANTED, 8);
        }
    }

    @Test
    void anUnknownOutcomeCarriesTheRequestThatSettlesIt() throws IOException {
        try (Proxy proxy = new Proxy(served.server.port());
                TokenClient client =
                        of(proxy.port()).timeout(Duration.ofSeconds(1)).start()) {
            expect(client, query("k"), GRANTED, 10);
            proxy.refuse(true);
            proxy.dropNextReply();
            TokenResult unknown = expect(client, reduce("k"), OUTCOME_UNKNOWN, -1);
            assertThat(unknown.message()).contains("localhost:" + proxy.port());
            assertThat(expect(served.client, unknown.request(), GRANTED, 9).replayed())
                    .isTrue();
        }
    }

    @Test
    void aRefusalOfARetrySaysNothingOfTheLostAttempt() throws IOException {
        try (TokenService full = TokenService.builder().maxMemory(1).start();
                TokenServer server = TokenServer.builder(full).port(0).start();
                Proxy proxy = new Proxy(server.port());
                TokenClient client =
                        of(proxy.port()).timeout(Duration.ofMillis(700)).start()) {
            expect(client, register("k", 1), GRANTED, 1);
            await().untilAsserted(() -> expect(client, reduce("k"), OVERLOADED, -1));
            proxy.dropNextReply();
            expect(client, reduce("k"), OUTCOME_UNKNOWN, -1);
        }
    }

    @Test
    void theSecretAndTlsGuardThePort(@TempDir Path folder) throws Exception {
        Keys keys = Keys.create(folder, "server");
        try (TokenServer server = TokenServer.builder(served.service)
                        .port(0)
                        .secret("sésame")
                        .tls(Tls.fromPem(keys.certificatePem(), keys.keyPem()))
                        .start();
                TokenClient right = of(server.port())
                        .secret("sésame")
                        .tls(keys.certificatePem())
                        .start();
                TokenClient wrong = of(server.port())
                        .secret("sesame")
                        .tls(keys.certificatePem())
                        .start();
                TokenClient none = of(server.port()).tls(keys.certificatePem()).start();
                TokenClient wary = of(server.port())
                        .secret("sésame")
                        .tls()
                        .timeout(Duration.ofSeconds(1))
                        .start();
                TokenClient plain = of(server.port())
                        .secret("sésame")
                        .timeout(Duration.ofMillis(300))
                        .start()) {
            expect(right, reduce("k"), GRANTED, 9);
            assertThat(Served.all(wrong, 20, i -> reduce("k"))).allMatch(result -> result.outcome() == DENIED);
            expect(none, query("k"), DENIED, -1);
            assertThat(expect(wary, reduce("k"), OUTCOME_UNKNOWN, -1).message()).contains("certification path");
            expect(plain, reduce("k"), OUTCOME_UNKNOWN, -1);
            expect(right, query("k"), GRANTED, 9);
        }
    }

    @Test
    void closingWhileOthersSendLeavesNoRequestWithoutAResult() {
        served.expect(restock("k", 9_999_990), GRANTED, 10_000_000);
        long granted = 0;
        for (int round = 0; round < 10; round++) {
            TokenClient client = of(served.server.port()).start();
            client.send(query("k")).join();
            CompletableFuture<List<TokenResult>> sending =
                    CompletableFuture.supplyAsync(() -> Served.all(client, 3_000, i -> reduce("k")));
            java.util.concurrent.locks.LockSupport.parkNanos(500_000L * round);
            client.close();
            assertThat(sending.join()).allMatch(result -> result.granted() || result.outcome() == OVERLOADED);
            granted += sending.join().stream().filter(TokenResult::granted).count();
        }
        served.expect(query("k"), GRANTED, 10_000_000 - granted);
    }
}
