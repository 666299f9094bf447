package dev.fairing.load.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.load.generator.Generator;
import dev.fairing.load.generator.Protocol;
import dev.fairing.load.generator.Transport;
import dev.fairing.load.run.LoadException;
import dev.fairing.load.run.Pace;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.util.NetUtil;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Runs the generator against a stub in this process until its own code is compiled, so that none of that is charged to
 * the server, which sees nothing of it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Rehearsal {
    /** Up to this rate, code that is only loaded keeps up. */
    private static final double GENTLE_RATE = 2_000;

    private static final long MOST_NANOS = SECONDS.toNanos(10);
    /** A round that needs less compiling than this is the last. */
    private static final long QUIET_MILLIS = 150;

    private static final String HEAD = "HTTP/1.1 200 OK\r\nDate: Thu, 01 Jan 1970 00:00:00 GMT\r\n";
    /** Several shapes, as compiled code is thrown away when it meets a new one. */
    private static final List<byte[]> REPLIES = Stream.of(
                    HEAD + "Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{}",
                    HEAD + "content-length: 100\r\ncontent-encoding: gzip\r\nConnection: keep-alive\r\n\r\n"
                            + "x".repeat(100),
                    HEAD + "Vary: Accept-Encoding\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n")
            .map(reply -> reply.getBytes(US_ASCII))
            .toList();

    private Rehearsal() {}

    /** Rehearses for a run at a rate, which is 0 for flat out. */
    public static void run(boolean http2, double rate, CompletableFuture<?> interrupt) {
        long deadline = System.nanoTime() + (rate > 0 && rate <= GENTLE_RATE ? 0 : MOST_NANOS);
        EventLoopGroup loop = Transport.loops(1, "rehearsal");
        try {
            Protocol protocol = new HttpProtocol(
                    Url.parse(NetUtil.toSocketAddressString(listen(loop, http2))),
                    List.of(new Request("GET", "/", List.of(), new byte[0], 1)),
                    new HttpProtocol.Options(http2 ? 4 : 0, false, null));
            long before;
            do {
                before = compilingMillis();
                for (double each : List.of(0.0, 10_000.0)) {
                    try (Generator generator = new Generator(protocol, new Pace(each, 0.05, 0.25, 1, 16, 1))) {
                        generator.run(new Generator.Observer() {}, interrupt);
                    }
                }
                awaitCompiler(deadline);
            } while (compilingMillis() - before > QUIET_MILLIS
                    && System.nanoTime() - deadline < 0
                    && !interrupt.isDone());
        } catch (LoadException tooSlowToConnect) {
            // The run itself reports the lag that a cold generator has.
        } finally {
            loop.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
        }
    }

    private static long compilingMillis() {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        return compiler == null ? 0 : compiler.getTotalCompilationTime();
    }

    /** Nothing else runs now, so a process that uses CPU is compiling. */
    private static void awaitCompiler(long deadline) {
        for (long used = -1, now; (now = cpuMillis()) - used > 10 && System.nanoTime() - deadline < 0; used = now) {
            LockSupport.parkNanos(MILLISECONDS.toNanos(50));
        }
    }

    private static long cpuMillis() {
        return ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .orElse(Duration.ZERO)
                .toMillis();
    }

    private static InetSocketAddress listen(EventLoopGroup loop, boolean http2) {
        return (InetSocketAddress) new ServerBootstrap()
                .group(loop)
                .channel(Transport.server())
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        if (http2) {
                            channel.pipeline()
                                    .addLast(Http2FrameCodecBuilder.forServer().build());
                        }
                        channel.pipeline().addLast(new Stub());
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .syncUninterruptibly()
                .channel()
                .localAddress();
    }

    /** It does not parse HTTP/1.1, as that would be more code to compile. Each request arrives in one read. */
    private static final class Stub extends SimpleChannelInboundHandler<Object> {
        private int count;

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object message) {
            if (message instanceof ByteBuf) {
                context.writeAndFlush(Unpooled.wrappedBuffer(REPLIES.get(count++ % REPLIES.size())));
            } else if (message instanceof Http2HeadersFrame request) {
                context.write(
                        new DefaultHttp2HeadersFrame(new DefaultHttp2Headers().status("200")).stream(request.stream()));
                context.writeAndFlush(new DefaultHttp2DataFrame(Unpooled.wrappedBuffer(REPLIES.get(0)), true)
                        .stream(request.stream()));
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.close();
        }
    }
}
