package dev.fairing.bench.harness;

import static java.util.Objects.requireNonNull;

import dev.fairing.bench.resources.Setup;
import dev.fairing.netty.Transport;
import dev.fairing.shaded.io.netty.bootstrap.Bootstrap;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInitializer;
import dev.fairing.shaded.io.netty.channel.EventLoop;
import dev.fairing.shaded.io.netty.channel.EventLoopGroup;
import dev.fairing.shaded.io.netty.channel.SimpleChannelInboundHandler;
import dev.fairing.shaded.io.netty.handler.codec.http.DefaultFullHttpRequest;
import dev.fairing.shaded.io.netty.handler.codec.http.FullHttpRequest;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpClientCodec;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpMethod;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpObject;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpResponse;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpVersion;
import dev.fairing.shaded.io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Requests at a fixed mean rate and at random moments, as those of many independent users come. Every round has the same
 * moments. A request's latency counts from its moment, even if it had to wait for a free connection.
 */
record Arrivals(int rate) implements Traffic {
    /** At a low rate a server uses little CPU, which Linux reports in steps of 10 ms. */
    private static final int LENGTH_FACTOR = 2;

    @Override
    public WrkResult send(RunningServer server, Call call, int seconds, Run run)
            throws IOException, InterruptedException {
        EventLoopGroup thread = Transport.loops(1, "arrivals", true);
        try (AwakeCores awake = new AwakeCores(run.machine())) {
            String id = thread.submit(() -> Files.readSymbolicLink(Path.of("/proc/thread-self"))
                            .toFile()
                            .getName())
                    .sync()
                    .getNow();
            Children.run(List.of("taskset", "-p", "-c", run.machine().wrkCores(run.mode()), id), 1);
            WrkResult result = new Sender(thread.next(), call, rate, rate * seconds * LENGTH_FACTOR)
                    .sendAll(server.client().port());
            server.ledger().loaded(call.path(), result, 0);
            return result;
        } finally {
            var unused = thread.shutdownGracefully(0, 1, TimeUnit.SECONDS).sync();
        }
    }

    /** One round. Once it has connected, only its event loop touches it. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private static final class Sender {
        private final EventLoop loop;
        private final Call call;
        private final double meanGapNanos;
        private final int total;
        private final SplittableRandom random = new SplittableRandom(1);
        private final Deque<Connection> free = new ArrayDeque<>();
        private final Queue<Long> overdue = new ArrayDeque<>();
        private final Histogram micros = new Histogram(3);
        private final CompletableFuture<WrkResult> done = new CompletableFuture<>();
        private long start;
        private int arrived;
        private int badStatuses;

        Sender(EventLoop loop, Call call, int rate, int total) {
            this.loop = loop;
            this.call = call;
            this.meanGapNanos = 1e9 / rate;
            this.total = total;
        }

        WrkResult sendAll(int port) throws InterruptedException {
            for (int i = 0; i < CONNECTIONS; i++) {
                Connection connection = new Connection();
                connection.channel = new Bootstrap()
                        .group(loop)
                        .channel(Transport.client())
                        .handler(new ChannelInitializer<>() {
                            @Override
                            protected void initChannel(Channel channel) {
                                channel.pipeline().addLast(new HttpClientCodec(), connection);
                            }
                        })
                        .connect(Setup.HOST, port)
                        .sync()
                        .channel();
                free.add(connection);
            }
            loop.schedule(
                    () -> {
                        start = System.nanoTime();
                        arrive(start);
                    },
                    50,
                    TimeUnit.MILLISECONDS);
            return done.orTimeout(10, TimeUnit.MINUTES).join();
        }

        private void arrive(long moment) {
            overdue.add(moment);
            sendOverdue();
            if (++arrived < total) {
                long next = moment + (long) (random.nextExponential() * meanGapNanos);
                loop.schedule(() -> arrive(next), next - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
        }

        private void sendOverdue() {
            while (!overdue.isEmpty() && !free.isEmpty()) {
                free.pop().send(overdue.remove());
            }
        }

        private final class Connection extends SimpleChannelInboundHandler<HttpObject> {
            private @Nullable Channel channel;
            private long moment;

            void send(long due) {
                moment = due;
                FullHttpRequest request =
                        new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, call.target());
                request.headers().set("Host", Setup.HOST);
                call.headers().forEach(request.headers()::set);
                requireNonNull(channel).writeAndFlush(request);
            }

            @Override
            protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
                if (part instanceof HttpResponse head && head.status().code() != 200) {
                    badStatuses++;
                }
                if (part instanceof LastHttpContent) {
                    long now = System.nanoTime();
                    micros.recordValue((now - moment) / 1000);
                    free.push(this);
                    sendOverdue();
                    if (micros.getTotalCount() == total) {
                        done.complete(new WrkResult(
                                total,
                                (now - start) / 1000,
                                micros.getValueAtPercentile(50),
                                micros.getValueAtPercentile(99),
                                badStatuses,
                                0));
                    }
                }
            }

            @Override
            public void channelInactive(ChannelHandlerContext context) {
                done.completeExceptionally(new BenchFailure("The server closed a connection during " + call.target()));
            }
        }
    }
}
