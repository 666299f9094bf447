package dev.fairing.dropwizard.bridge;

import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.channel.ChannelDuplexHandler;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelPromise;
import dev.fairing.shaded.io.netty.channel.FileRegion;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the bytes of HTTP that pass one connection, for Jetty's connection listeners. */
final class ByteCount extends ChannelDuplexHandler {
    private final AtomicLong in = new AtomicLong();
    private final AtomicLong out = new AtomicLong();

    long in() {
        return in.get();
    }

    long out() {
        return out.get();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        in.addAndGet(sizeOf(message));
        context.fireChannelRead(message);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        out.addAndGet(sizeOf(message));
        context.write(message, promise);
    }

    private static long sizeOf(Object message) {
        if (message instanceof FileRegion file) {
            return file.count();
        }
        return message instanceof ByteBuf bytes ? bytes.readableBytes() : 0;
    }
}
