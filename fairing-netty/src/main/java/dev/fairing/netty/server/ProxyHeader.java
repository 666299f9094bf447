package dev.fairing.netty.server;

import dev.fairing.netty.ProxiedTls;
import dev.fairing.netty.request.Loop;
import dev.fairing.netty.request.Warnings;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.SimpleChannelInboundHandler;
import dev.fairing.shaded.io.netty.channel.socket.SocketChannel;
import dev.fairing.shaded.io.netty.handler.codec.ByteToMessageDecoder;
import dev.fairing.shaded.io.netty.handler.codec.DecoderException;
import dev.fairing.shaded.io.netty.handler.codec.ProtocolDetectionState;
import dev.fairing.shaded.io.netty.handler.codec.haproxy.HAProxyMessage;
import dev.fairing.shaded.io.netty.handler.codec.haproxy.HAProxyMessageDecoder;
import dev.fairing.shaded.io.netty.handler.codec.haproxy.HAProxyProxiedProtocol;
import dev.fairing.shaded.io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the header of the PROXY protocol, in which a load balancer names the client that a connection is for. As on Jetty,
 * a connection may also come without one. Then this leaves the pipeline.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class ProxyHeader extends ByteToMessageDecoder implements Loop.Member {
    /** Sets up the rest of the pipeline. */
    interface Next {
        void serve(InetSocketAddress remote, InetSocketAddress local, @Nullable ProxiedTls tls);
    }

    private final Loop loop;
    private final SocketChannel socket;
    private final Next next;
    private final long opened = System.nanoTime();

    ProxyHeader(Loop loop, SocketChannel socket, Next next) {
        this.loop = loop;
        this.socket = socket;
        this.next = next;
        loop.add(this);
        socket.closeFuture().addListener(closed -> loop.remove(this));
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf input, List<Object> out) {
        ProtocolDetectionState found =
                HAProxyMessageDecoder.detectProtocol(input).state();
        if (found == ProtocolDetectionState.INVALID) {
            proceed(socket.remoteAddress(), socket.localAddress(), null);
        } else if (found == ProtocolDetectionState.DETECTED) {
            context.pipeline().addLast(new HAProxyMessageDecoder(), new Addresses());
        } else {
            return;
        }
        context.pipeline().remove(this);
    }

    private void proceed(InetSocketAddress remote, InetSocketAddress local, @Nullable ProxiedTls tls) {
        next.serve(remote, local, tls);
        loop.remove(this);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        socket.close();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        socket.close();
    }

    @Override
    public void expire(long now) {
        if (now - opened > loop.limits.headerNanos()) {
            drop();
        }
    }

    @Override
    public void stop() {
        if (loop.closesIdle()) {
            drop();
        }
    }

    @Override
    public void cutOff() {
        drop();
    }

    @Override
    public void drop() {
        socket.close();
    }

    /** Takes the header from Netty's decoder, which removes itself behind it. */
    private final class Addresses extends SimpleChannelInboundHandler<HAProxyMessage> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, HAProxyMessage header) {
            HAProxyProxiedProtocol kind = header.proxiedProtocol();
            if (kind == HAProxyProxiedProtocol.TCP4 || kind == HAProxyProxiedProtocol.TCP6) {
                proceed(
                        address(header.sourceAddress(), header.sourcePort()),
                        address(header.destinationAddress(), header.destinationPort()),
                        ProxiedTls.of(header));
            } else {
                // The balancer speaks for itself, as in a health check.
                proceed(socket.remoteAddress(), socket.localAddress(), null);
            }
            context.pipeline().remove(this);
        }

        private static InetSocketAddress address(String ip, int port) {
            return new InetSocketAddress(NetUtil.createInetAddressFromIpAddressString(ip), port);
        }

        /** The only event before a header is the end of the input. */
        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            socket.close();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            if (cause instanceof DecoderException) {
                loop.warnings.warn(Warnings.Kind.PROXY_HEADER, String.valueOf(socket.remoteAddress()));
            }
            socket.close();
        }
    }
}
