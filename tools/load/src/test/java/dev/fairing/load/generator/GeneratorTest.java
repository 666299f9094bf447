package dev.fairing.load.generator;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.load.http.HttpProtocol;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import dev.fairing.load.verdict.Caveats;
import dev.fairing.load.verdict.Evidence;
import dev.fairing.requests.Request;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("thorough")
class GeneratorTest {
    private static Pace pace(double rate, double seconds, double timeout, int connections) {
        return new Pace(rate, 0, seconds, timeout, connections, 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 64})
    void aFreezeCountsAgainstEveryRequestThatWasDueDuringIt(int connections) throws IOException {
        AtomicLong thaw = new AtomicLong(System.nanoTime());
        try (Stub stub = new Stub((number, head) -> {
            if (number == 400) {
                thaw.set(System.nanoTime() + SECONDS.toNanos(2));
            }
            NANOSECONDS.sleep(thaw.get() - System.nanoTime());
            return Stub.OK;
        })) {
            Measurement run = stub.load(pace(100, 10, 10, connections));
            assertThat(run.ok()).isEqualTo(1000);
            assertThat(run.latencyMillis().max()).isBetween(1990.0, 2600.0);
            assertThat(run.latencyMillis().p90()).isBetween(900.0, 1500.0);
            assertThat(run.latencyMillis().mean()).isBetween(180.0, 350.0);
            assertThat(run.serviceMillis().mean())
                    .isLessThan(run.latencyMillis().mean());
            // The wait for a connection is the server's doing.
            assertThat(run.connectionWaitMillis().count()).isGreaterThan(100);
            assertThat(run.sendLagMillis().count()).isEqualTo(1000);
            assertThat(run.sendLagMillis().p90()).isLessThan(500);
            assertThat(run.seconds()).hasSize(10);
            assertThat(run.p99IntegralMillis()).isGreaterThan(1900);
        }
    }

    @Test
    void slowAndUnansweredRequestsStayInTheAccount() throws IOException {
        try (Stub stub = new Stub((number, head) -> {
            Thread.sleep(number % 10 == 1 ? 5_000 : 0);
            return number % 10 == 0 ? "" : Stub.OK;
        })) {
            Measurement run = stub.load(pace(50, 2, 6, 32));
            assertThat(run.scheduled()).isEqualTo(100).isEqualTo(stub.requests.get());
            assertThat(run.ok()).isEqualTo(90);
            assertThat(run.failures().timeout() + run.failures().unfinished()).isEqualTo(10);
            assertThat(run.latencyMillis().p90()).isGreaterThan(4_990);
            assertThat(run.latencyMillis().max()).isGreaterThan(5_990);
        }
    }

    @Test
    void requestsThatFindNoConnectionAreUnsentAndNeverReachTheServer() throws IOException {
        try (Stub stub = new Stub((number, head) -> "")) {
            Measurement run = stub.load(pace(100, 1, 0.7, 2));
            assertThat(run.ok()).isZero();
            assertThat(run.failures().timeout()).isPositive();
            assertThat(run.failures().unsent()).isGreaterThan(80);
            await().untilAsserted(() ->
                    assertThat(stub.requests).hasValue(100 - run.failures().unsent()));
        }
    }

    @Test
    void theGeneratorsOwnPauseIsSendLagAndStaysInTheLatency() throws IOException {
        try (Stub stub = new Stub((number, head) -> Stub.OK)) {
            Protocol http = HttpProtocol.of(stub.url(), new Request("GET", "/", List.of(), new byte[0]), 0);
            AtomicBoolean paused = new AtomicBoolean();
            Protocol pausing = new Protocol() {
                @Override
                public Protocol rehearsal(InetSocketAddress standIn) {
                    throw new UnsupportedOperationException();
                }

                @Override
                public void standIn(Channel accepted) {
                    throw new UnsupportedOperationException();
                }

                @Override
                public String name() {
                    return http.name();
                }

                @Override
                public List<InetSocketAddress> addresses() {
                    return http.addresses();
                }

                @Override
                public void install(Channel channel, Greeter greeter) {
                    http.install(channel, greeter);
                    channel.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
                        @Override
                        public void channelRead(ChannelHandlerContext context, Object bytes)
                                throws InterruptedException {
                            Thread.sleep(stub.requests.get() > 500 && !paused.getAndSet(true) ? 500 : 0);
                            context.fireChannelRead(bytes);
                        }
                    });
                }
            };
            Pace pace = pace(1000, 2, 10, 64);
            Measurement run = Stub.load(pausing, pace, new Generator.Observer() {}, new CompletableFuture<>());
            assertThat(run.sendLagMillis().count()).isEqualTo(2000);
            assertThat(run.sendLagMillis().p99()).isGreaterThan(450);
            assertThat(run.latencyMillis().p99())
                    .isGreaterThanOrEqualTo(run.sendLagMillis().p99());
            assertThat(Caveats.of(new Evidence(pace, run, List.of(), Double.NaN, true, false)))
                    .anyMatch(caveat -> caveat.contains("generator itself sent late"));
        }
    }

    @Test
    void theWarmUpIsSentButNotCounted() throws IOException {
        try (Stub stub = new Stub((number, head) -> Stub.OK)) {
            Measurement run = stub.load(new Pace(100, 1, 0.5, 10, 64, 3));
            assertThat(run.ok()).isEqualTo(50);
            assertThat(stub.requests.get()).isBetween(100L, 150L);
            assertThat(run.elapsedSeconds()).isBetween(0.5, 0.99);
        }
    }

    @Test
    void aRateOutOfReachIsAccountedForInFull() throws IOException {
        try (Stub stub = new Stub((number, head) -> Stub.OK)) {
            Measurement run = stub.load(new Pace(Pace.MAX_RATE, 0, 1, 0.5, 8, 2));
            assertThat(run.scheduled()).isEqualTo(10_000_000);
            assertThat(run.failures().unsent()).isGreaterThan(9_000_000);
            assertThat(run.fellBehind()).isTrue();
            assertThat(run.achievedRate()).isPositive().isFinite();
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 2000})
    void manyLoopsAndAFlakyServerLoseAndInventNothing(double rate) throws IOException {
        AtomicLong good = new AtomicLong();
        try (Stub stub = new Stub((number, head) -> switch (new SplittableRandom(number).nextInt(20)) {
            case 0 -> Stub.CLOSE;
            case 1 -> "HTTP/1.1 503 Busy\r\nContent-Length: 0\r\n\r\n";
            default -> {
                good.incrementAndGet();
                yield number % 9 == 0 ? "HTTP/1.0 200 OK\r\n\r\nok" + Stub.CLOSE : Stub.OK;
            }
        })) {
            Measurement run = stub.load(new Pace(rate, 0, 2, 30, 13, 4));
            assertThat(run.scheduled()).isEqualTo(stub.requests.get());
            assertThat(run.ok()).isEqualTo(good.get());
            assertThat(run.causes()).containsOnlyKeys("status 503", "the connection closed without a reply");
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 200})
    void aServerThatDiesMakesErrorsAndNotSilence(double rate) throws IOException {
        try (Stub stub = new Stub((number, head) -> Stub.OK)) {
            Generator.Observer killer = new Generator.Observer() {
                @Override
                public void second(Measurement.Second second, Histogram latency) {
                    try {
                        stub.close();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }
            };
            Measurement run = stub.load(pace(rate, 2.5, 10, 4), "GET", killer, new CompletableFuture<>());
            assertThat(run.ok()).isPositive();
            assertThat(run.causes()).containsKey("cannot connect: Connection refused");
        }
    }

    @Test
    void aServerThatIsNotThereIsAnErrorBeforeTheRun() throws IOException {
        Stub stub = new Stub((number, head) -> Stub.OK);
        stub.close();
        assertThatThrownBy(() -> stub.load(pace(10, 1, 10, 4)))
                .hasMessageMatching("Cannot connect to 127.0.0.1:\\d+: Connection refused");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 3600})
    void anInterruptEndsTheWindowWhereItIs(double warmUp) throws IOException {
        CompletableFuture<Void> interrupt = new CompletableFuture<>();
        try (Stub stub = new Stub((number, head) -> {
            if (number < 20) {
                return Stub.OK;
            }
            interrupt.complete(null);
            return "";
        })) {
            Measurement run =
                    stub.load(new Pace(100, warmUp, 3600, 3600, 4, 2), "GET", new Generator.Observer() {}, interrupt);
            assertThat(run.interrupted()).isTrue();
            assertThat(run.ok()).isEqualTo(warmUp == 0 ? 20 : 0);
            assertThat(run.failures().unfinished() > 0).isEqualTo(warmUp == 0);
        }
    }
}
