package dev.fairing.netty.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fairing.netty.Peer;
import dev.fairing.netty.http1.Http1Connection;
import dev.fairing.netty.request.Warnings;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.ByteBufUtil;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.handler.codec.ByteToMessageDecoder;
import dev.fairing.shaded.io.netty.handler.ssl.ApplicationProtocolNames;
import dev.fairing.shaded.io.netty.handler.ssl.NotSslRecordException;
import dev.fairing.shaded.io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.nio.channels.ClosedChannelException;
import java.util.List;

/** Moves a new connection to HTTP/2 if ALPN chose that, or if it starts with the preface. Then it leaves the pipeline. */
final class ProtocolChoice extends ByteToMessageDecoder {
    /** As much of the preface as no HTTP/1.1 request starts with (RFC 9113, 3.4). */
    private static final ByteBuf PREFACE = Unpooled.unreleasableBuffer(
                    Unpooled.copiedBuffer("PRI * HTTP/2.0", US_ASCII))
            .asReadOnly();

    private final Http1Connection connection;

    private final boolean speaksHttp2;

    ProtocolChoice(Http1Connection connection, boolean speaksHttp2) {
        this.connection = connection;
        this.speaksHttp2 = speaksHttp2;
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) throws Exception {
        Peer peer = connection.peer;
        if (!(event instanceof SslHandshakeCompletionEvent handshake) || peer.tls() == null) {
            super.userEventTriggered(context, event);
        } else if (handshake.isSuccess()) {
            choose(
                    context,
                    ApplicationProtocolNames.HTTP_2.equals(peer.tls().engine().getApplicationProtocol()));
        } else if (!(handshake.cause() instanceof ClosedChannelException)) {
            // Netty's message for plain HTTP holds all that was sent, which may be a secret.
            String cause = handshake.cause() instanceof NotSslRecordException
                    ? "it does not speak TLS"
                    : String.valueOf(handshake.cause().getMessage());
            connection.loop.warnings.warn(Warnings.Kind.HANDSHAKE, peer.remoteAddress() + ": " + cause);
        }
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf input, List<Object> out) {
        int length = Math.min(input.readableBytes(), PREFACE.readableBytes());
        boolean alike = ByteBufUtil.equals(input, input.readerIndex(), PREFACE, 0, length);
        if (!alike || length == PREFACE.readableBytes()) {
            choose(context, alike);
        }
    }

    private void choose(ChannelHandlerContext context, boolean http2) {
        if (http2 && speaksHttp2) {
            connection.becomeHttp2();
        }
        context.pipeline().remove(this);
    }
}
