package dev.fairing.load.http;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.fairing.load.generator.Generator;
import dev.fairing.load.generator.Protocol;
import dev.fairing.load.generator.Stub;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import dev.fairing.netty.Transport;
import dev.fairing.requests.Request;
import dev.fairing.requests.address.Url;
import dev.fairing.shaded.io.netty.bootstrap.ServerBootstrap;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInitializer;
import dev.fairing.shaded.io.netty.channel.EventLoopGroup;
import dev.fairing.shaded.io.netty.channel.SimpleChannelInboundHandler;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2GoAwayFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2Headers;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2ResetFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Error;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2HeadersFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored")
class Http2WireTest {
    private final EventLoopGroup loop = Transport.loops(1, "server", true);
    private final AtomicLong answered = new AtomicLong();

    @AfterEach
    void stop() {
        loop.shutdownGracefully(0, 1, SECONDS).syncUninterruptibly();
    }

    private Measurement load(Pace pace, BiConsumer<ChannelHandlerContext, Http2HeadersFrame> script) {
        InetSocketAddress address = (InetSocketAddress) new ServerBootstrap()
                .group(loop)
                .channel(Transport.server())
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(
                                        Http2FrameCodecBuilder.forServer()
                                                .initialSettings(new Http2Settings().maxConcurrentStreams(3))
                                                .build(),
                                        new SimpleChannelInboundHandler<Http2HeadersFrame>() {
                                            @Override
                                            protected void channelRead0(
                                                    ChannelHandlerContext context, Http2HeadersFrame request) {
                                                script.accept(context, request);
                                            }
                                        });
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .syncUninterruptibly()
                .channel()
                .localAddress();
        Protocol protocol = HttpProtocol.of(
                Url.parse("127.0.0.1:" + address.getPort()), new Request("GET", "/", List.of(), new byte[0]), 16);
        return Stub.load(protocol, pace, new Generator.Observer() {}, new CompletableFuture<>());
    }

    private void answer(ChannelHandlerContext context, Http2HeadersFrame request) {
        answered.incrementAndGet();
        context.write(new DefaultHttp2HeadersFrame(
                        new DefaultHttp2Headers().status("200").add("content-encoding", "br"))
                .stream(request.stream()));
        context.writeAndFlush(
                new DefaultHttp2DataFrame(Unpooled.wrappedBuffer(new byte[100_000]), true).stream(request.stream()));
    }

    @Test
    void theServersLimitOnStreamsHoldsAndWindowsReopen() {
        Measurement run = load(new Pace(0, 0, 1, 30, 2, 1), this::answer);
        assertThat(run.causes()).isEmpty();
        assertThat(run.codings()).containsExactly(entry("br", answered.get()));
        assertThat(run.bodyBytes()).isEqualTo(100_000 * answered.get());
    }

    @Test
    void streamsThatAGoAwayLeavesOutAreSentAgain() {
        Measurement run = load(new Pace(2000, 0, 0.1, 30, 1, 1), (context, request) -> {
            answer(context, request);
            if (request.stream().id() == 9) {
                context.writeAndFlush(new DefaultHttp2GoAwayFrame(Http2Error.NO_ERROR));
            }
        });
        assertThat(run.causes()).isEmpty();
        assertThat(run.ok()).isEqualTo(200).isEqualTo(answered.get());
    }

    @Test
    void aResetIsAnErrorAndATimeoutFreesItsStream() {
        Measurement run = load(new Pace(10, 0, 3, 0.6, 1, 1), (context, request) -> {
            switch (request.stream().id() / 2 % 5) {
                case 0 -> {}
                case 1 ->
                    context.writeAndFlush(
                            new DefaultHttp2ResetFrame(Http2Error.INTERNAL_ERROR).stream(request.stream()));
                default -> answer(context, request);
            }
        });
        assertThat(run.causes())
                .containsOnly(
                        entry("no reply within the timeout", 6L), entry("the stream was reset: INTERNAL_ERROR", 6L));
    }

    @Test
    void aServerOfHttp1OnlyIsNamedAsSuch() throws IOException {
        try (Stub stub = new Stub((number, head) -> "HTTP/1.1 400 Bad\r\nContent-Length: 0\r\n\r\n" + Stub.CLOSE)) {
            Protocol protocol = HttpProtocol.of(stub.url(), new Request("GET", "/", List.of(), new byte[0]), 1);
            assertThatThrownBy(() -> Stub.load(
                            protocol,
                            new Pace(1, 0, 1, 5, 1, 1),
                            new Generator.Observer() {},
                            new CompletableFuture<>()))
                    .hasMessageContaining("did not answer in HTTP/2");
        }
    }
}
