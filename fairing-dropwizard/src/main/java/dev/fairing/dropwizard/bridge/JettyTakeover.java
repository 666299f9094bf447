package dev.fairing.dropwizard.bridge;

import dev.fairing.netty.Peer;
import dev.fairing.netty.Transport;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.ByteBufUtil;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.ChannelFuture;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import dev.fairing.shaded.io.netty.channel.socket.ChannelInputShutdownEvent;
import dev.fairing.shaded.io.netty.channel.socket.DuplexChannel;
import dev.fairing.shaded.io.netty.handler.ssl.SslCloseCompletionEvent;
import dev.fairing.shaded.io.netty.handler.ssl.SslHandler;
import dev.fairing.shaded.io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;

/**
 * Gives a whole connection to Jetty's own HTTP code, for a request that asks for a WebSocket or that is spelt in an
 * unusual way. Jetty reads that request from its first byte, and Netty then only moves bytes.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class JettyTakeover extends ChannelInboundHandlerAdapter {
    /** A connector that counts and closes the connections that Jetty has taken over with Jetty's own. */
    public interface Owner extends Connector {
        void track(EndPoint endPoint, boolean open);
    }

    private static final long LINGER_SECONDS = 2;

    private final Owner connector;
    private final HttpConnectionFactory factory;
    private final Pipe pipe;
    /** Reading stops while it holds anything, so one read's worth bounds it. */
    private final Queue<ByteBuffer> received = new ConcurrentLinkedQueue<>();

    private volatile boolean inputEnded;

    /** Jetty has closed its end, and what still arrives is thrown away. Only the event loop touches it. */
    private boolean lingering;

    public JettyTakeover(Owner connector, HttpConnectionFactory factory, Peer peer) {
        this.connector = connector;
        this.factory = factory;
        this.pipe = new Pipe(peer);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        context.channel().config().setAutoRead(false);
        Connection connection = factory.newConnection(connector, pipe);
        pipe.setConnection(connection);
        pipe.setIdleTimeout(connector.getIdleTimeout());
        pipe.onOpen();
        connector.track(pipe, true);
        connection.onOpen();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (!lingering && message instanceof ByteBuf bytes && bytes.isReadable()) {
            received.add(ByteBuffer.wrap(ByteBufUtil.getBytes(bytes)));
            pipe.wakeReader();
        }
        ReferenceCountUtil.release(message);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent || event instanceof SslCloseCompletionEvent) {
            endInput();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        endInput();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }

    private void endInput() {
        inputEnded = true;
        if (lingering) {
            pipe.channel.close();
        }
        pipe.wakeReader();
    }

    private final class Pipe extends ChannelEndPoint {
        private volatile boolean writing;
        private volatile @Nullable Throwable writeFailure;

        Pipe(Peer peer) {
            super(connector.getScheduler(), peer);
        }

        @Override
        public int fill(ByteBuffer into) {
            boolean ended = inputEnded;
            ByteBuffer next = received.peek();
            if (next == null) {
                if (ended) {
                    shutdownInput();
                }
                return ended ? -1 : 0;
            }
            int count = BufferUtil.append(into, next);
            if (!next.hasRemaining()) {
                received.remove();
            }
            notIdle();
            return count;
        }

        @Override
        protected void needsFillInterest() {
            if (inputEnded || !received.isEmpty()) {
                wakeReader();
            } else {
                channel.eventLoop().execute(this::readMore);
            }
        }

        /** The input may have ended since Jetty asked. Reading then would fail, and close the connection. */
        private void readMore() {
            if (!inputEnded) {
                channel.read();
            }
        }

        void wakeReader() {
            onJetty(getFillInterest()::fillable);
        }

        /** One write is on its way at a time. It is complete for Jetty once it is on the socket. */
        @Override
        public boolean flush(ByteBuffer... buffers) throws IOException {
            if (writeFailure != null) {
                throw new EofException(writeFailure);
            }
            if (Arrays.stream(buffers).noneMatch(ByteBuffer::hasRemaining)) {
                return true;
            }
            if (writing) {
                return false;
            }
            ByteBuf copy = Unpooled.copiedBuffer(buffers);
            Arrays.stream(buffers).forEach(buffer -> buffer.position(buffer.limit()));
            writing = true;
            channel.writeAndFlush(copy).addListener(written -> {
                writeFailure = written.cause();
                writing = false;
                notIdle();
                onJetty(getWriteFlusher()::completeWrite);
            });
            return true;
        }

        @Override
        protected void onIncompleteFlush() {
            if (!writing) {
                onJetty(getWriteFlusher()::completeWrite);
            }
        }

        @Override
        protected void doShutdownOutput() {
            SslHandler tls = peer.tls();
            ChannelFuture sent = tls == null ? channel.writeAndFlush(Unpooled.EMPTY_BUFFER) : tls.closeOutbound();
            sent.addListener(written -> ((DuplexChannel) channel).shutdownOutput());
        }

        /** Closing with input unread would reset the connection, and could destroy the reply on its way. */
        @Override
        protected void doClose() {
            channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(written -> {
                if (inputEnded || !written.isSuccess()) {
                    channel.close();
                } else {
                    lingering = true;
                    doShutdownOutput();
                    channel.config().setAutoRead(true);
                    channel.eventLoop().schedule(() -> Transport.drop(channel), LINGER_SECONDS, TimeUnit.SECONDS);
                }
            });
        }

        @Override
        public void onClose(@Nullable Throwable cause) {
            super.onClose(cause);
            onJetty(() -> {
                getConnection().onClose(cause);
                connector.track(this, false);
            });
        }

        /** Jetty's callbacks run the application's code, which may block. */
        private void onJetty(Runnable task) {
            try {
                connector.getExecutor().execute(task);
            } catch (RejectedExecutionException stopped) {
                channel.close();
            }
        }
    }
}
