package dev.fairing.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.fairing.bench.resources.Setup;
import dev.fairing.load.generator.Generator;
import dev.fairing.load.generator.Protocol;
import dev.fairing.load.http.HttpProtocol;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import dev.fairing.load.tokens.TokenProtocol;
import dev.fairing.requests.Request;
import dev.fairing.requests.address.Endpoint;
import dev.fairing.requests.address.Url;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.testkit.Redis;
import dev.fairing.tokens.TokenClient;
import dev.fairing.tokens.TokenRequest;
import dev.fairing.tokens.TokenResult;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes through a server, by the generator of bin/fairing load. In this process it stays warm from turn to turn. */
record ServerTaker(RunningServer server, List<Redis> stores) implements Taker {
    private static final int CONNECTIONS = 8;
    private static final int CLUSTER_KEYS = 10;

    ServerTaker {
        await().atMost(Duration.ofMinutes(2))
                .ignoreException(java.net.ConnectException.class)
                .until(() -> {
                    server.requireAlive();
                    new Socket(InetAddress.getLoopbackAddress(), server.client().port()).close();
                    return true;
                });
    }

    private boolean is(Server... any) {
        return Stream.of(any)
                .anyMatch(each -> each.name().equals(server.server().name()));
    }

    boolean isFairing() {
        return is(Catalog.TOKENS, Catalog.TOKENS_REPLICA, Catalog.TOKENS_NO_IDS, Catalog.TOKENS_CLUSTER);
    }

    List<String> keys() {
        return IntStream.range(0, is(Catalog.TOKENS_CLUSTER) ? CLUSTER_KEYS : 1)
                .mapToObj(i -> "tickets-" + i)
                .toList();
    }

    void stock() {
        if (isFairing()) {
            ask(key -> TokenRequest.register(key, STOCK));
        } else {
            stores.get(0).call("SET " + keys().get(0) + " " + STOCK);
        }
    }

    @Override
    public long taken() {
        return isFairing()
                ? ask(TokenRequest::query).stream()
                        .mapToLong(result -> STOCK - result.remaining())
                        .sum()
                : Taker.takenFrom(stores.get(0), keys().get(0));
    }

    private List<TokenResult> ask(Function<String, TokenRequest> request) {
        try (TokenClient client =
                TokenClient.builder(Setup.HOST + ":" + server.client().port()).start()) {
            return keys().stream()
                    .map(key -> client.send(request.apply(key)).join())
                    .toList();
        }
    }

    @Override
    public String title() {
        return server.server().title();
    }

    @Override
    public long pid() {
        return server.pid();
    }

    @Override
    public Turn take(int inFlight, int seconds) {
        String key = keys().get(0);
        boolean http = is(Catalog.TOKENS_SPRING);
        int connections = http ? inFlight : Math.min(Math.max(CONNECTIONS, keys().size()), inFlight);
        TokenProtocol.Options options = new TokenProtocol.Options(
                "reduce",
                inFlight / connections,
                is(Catalog.TOKENS, Catalog.TOKENS_REPLICA, Catalog.TOKENS_CLUSTER, Catalog.TOKENS_CHECKING),
                "");
        Protocol protocol = http
                ? HttpProtocol.of(
                        Url.parse(server.client().url("/")),
                        new Request(
                                "POST",
                                "/reduce",
                                List.of(Map.entry("Content-Type", "application/json")),
                                ("{\"key\":\"" + key + "\"}").getBytes(UTF_8)),
                        0)
                : new InTurn(
                        keys().stream()
                                .map(each -> "tokens://" + Setup.HOST + ":"
                                        + server.client().port() + "/" + each)
                                .<Protocol>map(url -> new TokenProtocol(Url.parse(url), Endpoint.Trust.JDK, options))
                                .toList(),
                        new AtomicInteger());
        try (Generator generator = new Generator(protocol, new Pace(0, 0, seconds, 60, connections, 1))) {
            Measurement measured = generator.run(new Generator.Observer() {}, new CompletableFuture<>());
            if (measured.failed() > 0) {
                throw new BenchFailure(title() + " failed takes: " + measured.causes());
            }
            return new Turn(
                    measured.ok(),
                    measured.elapsedSeconds(),
                    1e3 * measured.latencyMillis().p50());
        }
    }

    @Override
    public void close() {
        ProcessHandle.of(pid()).ifPresent(process -> {
            process.destroy();
            process.onExit().join();
        });
    }

    /** Gives each new connection the next of several protocols, which differ only in their key. */
    private record InTurn(List<Protocol> all, AtomicInteger next) implements Protocol {
        @Override
        public String name() {
            return all.get(0).name();
        }

        @Override
        public List<InetSocketAddress> addresses() {
            return all.get(0).addresses();
        }

        @Override
        public void install(Channel channel, Greeter greeter) {
            all.get(next.getAndIncrement() % all.size()).install(channel, greeter);
        }

        @Override
        public Protocol rehearsal(InetSocketAddress standIn) {
            return all.get(0).rehearsal(standIn);
        }

        @Override
        public void standIn(Channel accepted) {
            all.get(0).standIn(accepted);
        }
    }
}
