package dev.fairing.netty.http2;

import dev.fairing.netty.HttpLimits;
import dev.fairing.netty.Peer;
import dev.fairing.netty.Transport;
import dev.fairing.netty.request.Loop;
import dev.fairing.netty.request.RequestHead;
import dev.fairing.netty.request.Warnings;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import dev.fairing.shaded.io.netty.channel.ChannelInitializer;
import dev.fairing.shaded.io.netty.channel.ChannelOption;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2GoAwayFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2WindowUpdateFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2CodecUtil;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Error;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2FrameCodec;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2FrameLogger;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2MultiplexHandler;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Settings;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2SettingsAckFrame;
import dev.fairing.shaded.io.netty.handler.logging.LogLevel;
import dev.fairing.shaded.io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One HTTP/2 connection. Netty does the framing and flow control; each request is an {@link Http2Request}.
 *
 * <p>Netty is made to accept every stream, and those that are too many or too late are refused here. If Netty refused one
 * itself, it would take that stream's body for a breach of the protocol, and close the connection with all its requests.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Http2Connection extends ChannelInboundHandlerAdapter implements Loop.Member {
    private static final Logger LOG = LoggerFactory.getLogger(Http2Connection.class);

    private final Loop loop;
    private final Peer peer;
    private final Http2FrameCodec codec;
    private final Set<Channel> streams = new HashSet<>();
    private final Set<Channel> refused = new HashSet<>();
    private long idleSince = System.nanoTime();
    private boolean closing;
    private int lastServed;

    public static void install(Loop loop, Peer peer) {
        Http2Connection connection = new Http2Connection(loop, peer);
        Http2MultiplexHandler multiplexer = new Http2MultiplexHandler(new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel stream) {
                connection.open(stream);
            }
        });
        loop.add(connection);
        peer.socket().config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, false);

        peer.socket().pipeline().addLast(new WholeFrameFlushes(), connection.codec, multiplexer, connection);
        connection.acceptEveryStream();
        // With room for every stream's window, a body that is not being read holds up no other.
        long window = Math.min(
                (long) loop.limits.maxConcurrentStreams() * Http2CodecUtil.DEFAULT_WINDOW_SIZE, Integer.MAX_VALUE / 2);
        peer.socket().writeAndFlush(new DefaultHttp2WindowUpdateFrame((int) window));
    }

    private Http2Connection(Loop loop, Peer peer) {
        this.loop = loop;
        this.peer = peer;
        HttpLimits.Fixed limits = loop.limits;
        // Netty's own limit on headers is the wider one, so that a request past ours is answered and logged like any.
        long headerList = 2L * ((long) limits.maxHeaders() + limits.maxRequestLine()) + 32 * RequestHead.MAX_HEADERS;
        this.codec = OwnResets.codecBuilder(limits.maxConcurrentStreams())
                .initialSettings(new Http2Settings()
                        .maxConcurrentStreams(limits.maxConcurrentStreams())
                        .maxHeaderListSize(Math.min(headerList, Integer.MAX_VALUE)))
                .decoderEnforceMaxRstFramesPerWindow(limits.maxResets(), HttpLimits.RESET_WINDOW_SECONDS)
                .encoderEnforceMaxRstFramesPerWindow(limits.maxResets(), HttpLimits.RESET_WINDOW_SECONDS)
                .gracefulShutdownTimeoutMillis(-1)
                .frameLogger(new Refusals())
                .build();
    }

    /** The limit on resets bounds the refused streams. */
    private void acceptEveryStream() {
        codec.connection().remote().maxActiveStreams(Integer.MAX_VALUE);
    }

    private void open(Channel stream) {
        boolean refuses =
                closing || codec.connection().numActiveStreams() - refused.size() > loop.limits.maxConcurrentStreams();
        (refuses ? refused : streams).add(stream);
        stream.closeFuture().addListener(closed -> {
            refused.remove(stream);
            if (streams.remove(stream)) {
                idleSince = System.nanoTime();
                loop.later(this::closeIfDone);
            }
        });
        stream.pipeline().addLast(new Http2Request(loop, peer, stream, refuses));
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object frame) {
        if (frame instanceof Http2SettingsAckFrame) {
            // Netty has just applied the limit that the client was told.
            acceptEveryStream();
        }
        ReferenceCountUtil.release(frame);
    }

    @Override
    public void expire(long now) {
        if (streams.isEmpty() && now - idleSince > peer.idleNanos) {
            if (closing) {
                drop();
            } else {
                idleSince = now;
                stop();
            }
        }
    }

    /** The first GOAWAY asks the client to begin no more streams, and leaves room for those on their way (RFC 9113, 6.8). */
    @Override
    public void stop() {
        if (!closing) {
            closing = true;
            lastServed = codec.connection().remote().lastStreamCreated();
            if (!streams.isEmpty()) {
                peer.socket()
                        .writeAndFlush(
                                new DefaultHttp2GoAwayFrame(Http2Error.NO_ERROR).setExtraStreamIds(Integer.MAX_VALUE));
            }
            closeIfDone();
        }
    }

    /** The last GOAWAY names the last stream that was served. */
    private void closeIfDone() {
        ChannelHandlerContext context = peer.socket().pipeline().context(codec);
        if (closing && streams.isEmpty() && context != null && peer.socket().isActive()) {
            codec.goAway(context, lastServed, Http2Error.NO_ERROR.code(), Unpooled.EMPTY_BUFFER, context.newPromise());
            peer.socket().flush().close();
        }
    }

    /** The streams answer 503, after which Netty closes. */
    @Override
    public void cutOff() {
        if (streams.isEmpty()) {
            drop();
        }
    }

    @Override
    public void drop() {
        Transport.drop(peer.socket());
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        // A stream that is not being read would not learn of it.
        List.copyOf(streams).forEach(Channel::close);
        loop.remove(this);
    }

    /** Netty goes on to answer a breach of the protocol with GOAWAY, and to close. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (Http2CodecUtil.getEmbeddedHttp2Exception(cause) == null) {
            drop();
            if (!(cause instanceof IOException || cause.getCause() instanceof IOException)) {
                LOG.error("Closing the connection from {}", peer.remoteAddress(), cause);
            }
        }
    }

    /** Warns of a limit when the frame that enforces it goes out, which for the limit on resets is the only sign. */
    private final class Refusals extends Http2FrameLogger {
        Refusals() {
            super(LogLevel.TRACE, Http2Connection.class);
        }

        @Override
        public void logRstStream(Direction direction, ChannelHandlerContext context, int stream, long error) {
            if (direction == Direction.OUTBOUND && error == Http2Error.REFUSED_STREAM.code() && !closing) {
                loop.warnings.warn(Warnings.Kind.STREAMS, peer.remoteAddress());
            }
        }

        @Override
        public void logGoAway(
                Direction direction, ChannelHandlerContext context, int lastStream, long error, ByteBuf data) {
            if (direction == Direction.OUTBOUND && error != Http2Error.NO_ERROR.code()) {
                if (error == Http2Error.ENHANCE_YOUR_CALM.code()) {
                    loop.warnings.warn(Warnings.Kind.RESETS, peer.remoteAddress());
                }
                // After an error there is no waiting for streams, only for this frame to get out.
                loop.executor.schedule(Http2Connection.this::drop, 1, TimeUnit.SECONDS);
            }
        }
    }
}
