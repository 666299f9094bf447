package dev.fairing.netty.http2;

import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.handler.flush.FlushConsolidationHandler;

/**
 * Makes the HTTP/2 replies of one turn of the loop leave in one write.
 *
 * <p>Netty's handler also flushes as soon as too many bytes are waiting, which can be between the head of a frame and its
 * payload. That completes earlier writes, whose listeners may write frames of their own into the gap, and the client then
 * reads garbage. The flush that is pending comes at the end of this turn anyway.
 */
final class WholeFrameFlushes extends FlushConsolidationHandler {
    WholeFrameFlushes() {
        super(DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES, true);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        context.fireChannelWritabilityChanged();
    }
}
