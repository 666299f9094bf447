package dev.fairing.netty.http2;

import dev.fairing.shaded.io.netty.channel.ChannelFuture;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelPromise;
import dev.fairing.shaded.io.netty.handler.codec.http2.DecoratingHttp2ConnectionEncoder;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2ConnectionDecoder;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2ConnectionEncoder;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2FrameCodec;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Settings;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Ignores the frames that a client had sent before it learned that the server has reset their stream (RFC 9113, 5.1).
 * Netty forgets a stream once it is reset, and would answer each such frame with another reset. Those count towards {@code
 * maxResets}, so refusing a few uploads would end the connection and all its other requests.
 */
final class OwnResets extends DecoratingHttp2ConnectionEncoder {
    private final int remembered;
    private final Set<Integer> streams = new LinkedHashSet<>();

    /** For the server's side of one connection. */
    static Http2FrameCodecBuilder codecBuilder(int maxStreams) {
        return new Http2FrameCodecBuilder() {
            {
                server(true);
            }

            @Override
            protected Http2FrameCodec build(
                    Http2ConnectionDecoder decoder, Http2ConnectionEncoder encoder, Http2Settings settings) {
                return super.build(decoder, new OwnResets(encoder, maxStreams), settings);
            }
        };
    }

    private OwnResets(Http2ConnectionEncoder encoder, int maxStreams) {
        super(encoder);
        // A client that keeps to the limit cannot be unaware of more resets than it has streams.
        this.remembered = (int) Math.min(2L * maxStreams + 64, 100_000);
    }

    @Override
    public ChannelFuture writeRstStream(ChannelHandlerContext context, int stream, long error, ChannelPromise promise) {
        if (!streams.add(stream) && connection().stream(stream) == null) {
            return promise.setSuccess();
        }
        if (streams.size() > remembered) {
            streams.remove(streams.iterator().next());
        }
        return super.writeRstStream(context, stream, error, promise);
    }
}
