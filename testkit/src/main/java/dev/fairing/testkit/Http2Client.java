package dev.fairing.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fairing.shaded.io.netty.bootstrap.Bootstrap;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import dev.fairing.shaded.io.netty.channel.ChannelInitializer;
import dev.fairing.shaded.io.netty.channel.EventLoopGroup;
import dev.fairing.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import dev.fairing.shaded.io.netty.channel.SimpleChannelInboundHandler;
import dev.fairing.shaded.io.netty.channel.nio.NioIoHandler;
import dev.fairing.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2Headers;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2ResetFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2WindowUpdateFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2DataFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Error;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2GoAwayFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Headers;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2HeadersFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2MultiplexHandler;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2ResetFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2StreamChannelBootstrap;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2StreamFrame;
import dev.fairing.shaded.io.netty.util.ReferenceCountUtil;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An HTTP/2 connection to a local server, by prior knowledge, that works frame by frame. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Http2Client implements AutoCloseable {
    /** The error code of each GOAWAY. */
    public final BlockingQueue<Long> goAways = new LinkedBlockingQueue<>();

    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final Channel socket;
    private final Queue<Channel> streams = new ConcurrentLinkedQueue<>();

    public Http2Client(int port) {
        socket = new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(
                                        Http2FrameCodecBuilder.forClient()
                                                .validateHeaders(false)
                                                .encoderIgnoreMaxHeaderListSize(true)
                                                .gracefulShutdownTimeoutMillis(0)
                                                .build(),
                                        new Http2MultiplexHandler(new ChannelInboundHandlerAdapter()),
                                        new SimpleChannelInboundHandler<Http2GoAwayFrame>() {
                                            @Override
                                            protected void channelRead0(
                                                    ChannelHandlerContext context, Http2GoAwayFrame frame) {
                                                goAways.add(frame.errorCode());
                                            }

                                            @Override
                                            public void exceptionCaught(
                                                    ChannelHandlerContext context, Throwable cause) {}
                                        });
                    }
                })
                .connect(InetAddress.getLoopbackAddress(), port)
                .syncUninterruptibly()
                .channel();
        // A stream that is not read must not close the window of the others.
        socket.writeAndFlush(new DefaultHttp2WindowUpdateFrame(1 << 24));
    }

    /** Sends the head of a request such as "GET /a". Each header is a name, a colon, a space and a value. */
    public Stream open(String methodAndTarget, boolean last, String... headers) {
        Stream stream = new Stream();
        String[] line = methodAndTarget.split(" ", 2);
        Http2Headers head = new DefaultHttp2Headers(false)
                .method(line[0])
                .path(line[1])
                .scheme("http")
                .authority("test");
        Arrays.stream(headers).map(header -> header.split(": ", 2)).forEach(header -> head.add(header[0], header[1]));
        stream.channel.writeAndFlush(new DefaultHttp2HeadersFrame(head, last));
        return stream;
    }

    /** A whole request, and its reply in the form of {@link Stream#reply}. */
    public String call(String methodAndTarget, @Nullable String body, String... headers) throws InterruptedException {
        Stream stream = open(methodAndTarget, body == null, headers);
        return (body == null ? stream : stream.send(body, true)).reply();
    }

    public void awaitClose() {
        socket.closeFuture().syncUninterruptibly();
    }

    @Override
    public void close() {
        if (loop.isShuttingDown()) {
            return;
        }
        socket.close().syncUninterruptibly();
        streams.forEach(Channel::close);
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
    }

    public final class Stream {
        /** A status, a piece of the body after "data ", " trailers", "end", or "reset" and a code. */
        public final BlockingQueue<String> events = new LinkedBlockingQueue<>();

        private final Map<String, String> headers = new ConcurrentHashMap<>();
        private final Channel channel;

        private Stream() {
            channel = new Http2StreamChannelBootstrap(socket)
                    .handler(new SimpleChannelInboundHandler<Http2StreamFrame>() {
                        @Override
                        protected void channelRead0(ChannelHandlerContext context, Http2StreamFrame frame) {
                            if (frame instanceof Http2HeadersFrame head) {
                                head.headers()
                                        .forEach(header -> headers.put(
                                                header.getKey().toString(),
                                                header.getValue().toString()));
                                events.add(Objects.toString(head.headers().status(), " trailers"));
                            } else if (frame instanceof Http2DataFrame data
                                    && data.content().isReadable()) {
                                events.add("data " + data.content().toString(ISO_8859_1));
                            }
                            if ((frame instanceof Http2HeadersFrame head && head.isEndStream())
                                    || (frame instanceof Http2DataFrame data && data.isEndStream())) {
                                events.add("end");
                            }
                        }

                        @Override
                        public void userEventTriggered(ChannelHandlerContext context, Object event) {
                            if (event instanceof Http2ResetFrame reset) {
                                events.add("reset " + Http2Error.valueOf(reset.errorCode()));
                            }
                            ReferenceCountUtil.release(event);
                        }
                    })
                    .open()
                    .syncUninterruptibly()
                    .getNow();
            streams.add(channel);
        }

        public Stream send(String data, boolean last) {
            channel.writeAndFlush(new DefaultHttp2DataFrame(Unpooled.copiedBuffer(data, ISO_8859_1), last));
            return this;
        }

        public Stream sendTrailer(String name, String value) {
            channel.writeAndFlush(new DefaultHttp2HeadersFrame(new DefaultHttp2Headers(false).add(name, value), true));
            return this;
        }

        public Stream reading(boolean on) {
            channel.eventLoop().submit(() -> channel.config().setAutoRead(on)).syncUninterruptibly();
            return this;
        }

        public void cancel() {
            channel.writeAndFlush(new DefaultHttp2ResetFrame(Http2Error.CANCEL));
        }

        public @Nullable String header(String name) {
            return headers.get(name);
        }

        /** Such as "200 hello", or "200 hel reset INTERNAL_ERROR". */
        public String reply() throws InterruptedException {
            StringBuilder text = new StringBuilder();
            for (String event = events.take(); !event.equals("end"); event = events.take()) {
                if (event.startsWith("reset")) {
                    return (text.toString().strip() + " " + event).strip();
                }
                text.append(event.startsWith("data ") ? event.substring("data ".length()) : event + " ");
            }
            return text.toString().strip();
        }
    }
}
