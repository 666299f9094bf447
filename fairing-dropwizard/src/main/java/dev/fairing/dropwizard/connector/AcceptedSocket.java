package dev.fairing.dropwizard.connector;

import dev.fairing.netty.Transport;
import dev.fairing.shaded.io.netty.channel.Channel;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.Set;

/** A socket of Netty's as Jetty's accept listeners see it: they can read its addresses, and close it. */
final class AcceptedSocket extends SocketChannel {
    private final Channel socket;

    AcceptedSocket(Channel socket) {
        super(SelectorProvider.provider());
        this.socket = socket;
    }

    @Override
    public SocketAddress getRemoteAddress() {
        return socket.remoteAddress();
    }

    @Override
    public SocketAddress getLocalAddress() {
        return socket.localAddress();
    }

    @Override
    public boolean isConnected() {
        return isOpen();
    }

    @Override
    public boolean isConnectionPending() {
        return false;
    }

    @Override
    public boolean finishConnect() {
        return true;
    }

    /** Before the socket has an event loop, the port closes it. */
    @Override
    protected void implCloseSelectableChannel() {
        if (socket.isRegistered()) {
            Transport.drop(socket);
        }
    }

    @Override
    protected void implConfigureBlocking(boolean block) {}

    @Override
    public Set<SocketOption<?>> supportedOptions() {
        return Set.of();
    }

    @Override
    public Socket socket() {
        throw unsupported();
    }

    @Override
    public <T> T getOption(SocketOption<T> name) {
        throw unsupported();
    }

    @Override
    public <T> SocketChannel setOption(SocketOption<T> name, T value) {
        throw unsupported();
    }

    @Override
    public SocketChannel bind(SocketAddress local) {
        throw unsupported();
    }

    @Override
    public boolean connect(SocketAddress remote) {
        throw unsupported();
    }

    @Override
    public SocketChannel shutdownInput() {
        throw unsupported();
    }

    @Override
    public SocketChannel shutdownOutput() {
        throw unsupported();
    }

    @Override
    public int read(ByteBuffer into) {
        throw unsupported();
    }

    @Override
    public long read(ByteBuffer[] into, int offset, int length) {
        throw unsupported();
    }

    @Override
    public int write(ByteBuffer from) {
        throw unsupported();
    }

    @Override
    public long write(ByteBuffer[] from, int offset, int length) {
        throw unsupported();
    }

    private static UnsupportedOperationException unsupported() {
        return new UnsupportedOperationException(
                "On Fairing's connector, an accept listener can only call getRemoteAddress, getLocalAddress and close");
    }
}
