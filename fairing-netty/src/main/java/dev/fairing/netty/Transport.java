package dev.fairing.netty;

import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelOption;
import dev.fairing.shaded.io.netty.channel.EventLoopGroup;
import dev.fairing.shaded.io.netty.channel.IoEventLoop;
import dev.fairing.shaded.io.netty.channel.IoHandlerFactory;
import dev.fairing.shaded.io.netty.channel.epoll.Epoll;
import dev.fairing.shaded.io.netty.channel.epoll.EpollIoHandler;
import dev.fairing.shaded.io.netty.channel.epoll.EpollServerSocketChannel;
import dev.fairing.shaded.io.netty.channel.epoll.EpollSocketChannel;
import dev.fairing.shaded.io.netty.channel.nio.NioIoHandler;
import dev.fairing.shaded.io.netty.channel.socket.nio.NioChannelOption;
import dev.fairing.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import dev.fairing.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import dev.fairing.shaded.io.netty.channel.unix.UnixChannelOption;
import dev.fairing.shaded.io.netty.util.ResourceLeakDetector;
import dev.fairing.shaded.io.netty.util.concurrent.EventExecutor;
import dev.fairing.shaded.io.netty.util.concurrent.ScheduledFuture;
import java.net.StandardSocketOptions;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLEngine;

/** The sockets of all of Fairing: epoll where it loads, and NIO elsewhere. */
public final class Transport {
    private static final boolean EPOLL = Epoll.isAvailable();

    static {
        // Netty's search for leaked buffers costs a few percent of a request. Only Fairing uses this copy of Netty.
        if (System.getProperty("dev.fairing.shaded.io.netty.leakDetection.level") == null) {
            ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        }
    }

    private Transport() {}

    public static EventLoopGroup loops(int threads, String name, boolean daemon) {
        return new SturdyLoops(threads, name, daemon, EPOLL ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
    }

    /** The same, where each is a {@link LendingLoop} if the sockets are epoll's. An interrupt would close one of NIO's. */
    public static EventLoopGroup lendingLoops(int threads, String name) {
        return !EPOLL
                ? loops(threads, name, false)
                : new SturdyLoops(threads, name, false, EpollIoHandler.newFactory()) {
                    @Override
                    protected IoEventLoop newChild(Executor executor, IoHandlerFactory sockets, Object... unused) {
                        return new LendingLoop(this, executor, sockets);
                    }
                };
    }

    /** Repeats a task on a loop until it is cancelled, even after the task has thrown. */
    public static ScheduledFuture<?> repeat(EventExecutor loop, long millis, Runnable task) {
        return SturdyLoops.repeat(loop, millis, task);
    }

    public static Class<? extends Channel> client() {
        return EPOLL ? EpollSocketChannel.class : NioSocketChannel.class;
    }

    public static Class<? extends dev.fairing.shaded.io.netty.channel.ServerChannel> server() {
        return EPOLL ? EpollServerSocketChannel.class : NioServerSocketChannel.class;
    }

    /** Closes a socket past its TLS handler, which would first wait to say goodbye. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static void drop(Channel socket) {
        ChannelHandlerContext first = socket.pipeline().firstContext();
        if (first != null) {
            first.close();
        }
    }

    /** For one accepted connection. This and the next are here to keep them out of the API of {@link Tls}. */
    public static SSLEngine serverEngine(Tls tls) {
        tls.watch();
        SSLEngine engine = tls.newEngine();
        engine.setUseClientMode(false);
        return engine;
    }

    public static boolean asksForCertificates(Tls tls) {
        return tls.asksClients();
    }

    public static ChannelOption<Boolean> reusePort() {
        return EPOLL ? UnixChannelOption.SO_REUSEPORT : NioChannelOption.of(StandardSocketOptions.SO_REUSEPORT);
    }
}
