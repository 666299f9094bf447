package dev.fairing.tokens;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A service behind a real server, and a client of that. */
final class Served implements AutoCloseable {
    final TokenService service;
    final TokenServer server;
    final TokenClient client;

    Served(TokenServiceBuilder settings) {
        service = settings.start();
        server = TokenServer.builder(service).port(0).start();
        client = TokenClient.builder("127.0.0.1:" + server.port())
                .timeout(Duration.ofSeconds(60))
                .start();
    }

    TokenResult send(TokenRequest request) {
        return client.send(request).join();
    }

    void expect(TokenRequest request, Outcome outcome, long remaining) {
        expect(client, request, outcome, remaining);
    }

    static TokenResult expect(Tokens tokens, TokenRequest request, Outcome outcome, long remaining) {
        TokenResult result = tokens.send(request).join();
        assertThat(result.outcome() + " " + result.remaining()).as("%s", result).isEqualTo(outcome + " " + remaining);
        return result;
    }

    List<TokenResult> all(int count, IntFunction<TokenRequest> requests) {
        return all(client, count, requests);
    }

    /** All in flight at once. */
    static List<TokenResult> all(Tokens tokens, int count, IntFunction<TokenRequest> requests) {
        return IntStream.range(0, count).mapToObj(requests).map(tokens::send).toList().stream()
                .map(CompletableFuture::join)
                .toList();
    }

    @Override
    public void close() {
        client.close();
        server.close();
        service.close();
    }
}
