package dev.fairing.bench.netty;

import dev.fairing.bench.resources.Setup;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.handler.codec.http.HttpServerCodec;
import java.util.concurrent.Executors;

/** Bare Netty. It answers on the event loop, or with {@code -Dbench.pool=true} on a plain fixed pool. */
public final class NettyServer {
    private NettyServer() {}

    public static void main(String[] args) throws InterruptedException {
        Handler handler =
                new Handler(Boolean.getBoolean("bench.pool") ? Executors.newFixedThreadPool(Setup.maxWorkers()) : null);
        // Netty's default of two loops a core only adds context switches.
        int loops = Runtime.getRuntime().availableProcessors();
        new ServerBootstrap()
                .group(new MultiThreadIoEventLoopGroup(loops, EpollIoHandler.newFactory()))
                .channel(EpollServerSocketChannel.class)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new HttpServerCodec(), handler);
                    }
                })
                .bind(Setup.HOST, Setup.port())
                .sync();
    }
}
