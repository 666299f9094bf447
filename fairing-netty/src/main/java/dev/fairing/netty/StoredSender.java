package dev.fairing.netty;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.exchange.StoredBody;
import io.netty.buffer.Unpooled;
import io.netty.channel.DefaultFileRegion;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Sends a stored body from the event loop, with no worker and no copy. One slice is under way at a time, so that the
 * write timeout sees progress, TLS holds little for a slow client, and other connections get their turns.
 */
final class StoredSender {
    private static final int PLAIN_SLICE = 512 * 1024;
    private static final int FRAMED_SLICE = 64 * 1024;

    private final Loop loop;
    private final ReplyOutput reply;
    private final StoredBody body;
    private final int sliceBytes;
    private long position;

    /** @param plain whether the bytes go to the socket as they are */
    StoredSender(Loop loop, ReplyOutput reply, StoredBody body, boolean plain) {
        this.loop = loop;
        this.reply = reply;
        this.body = body;
        this.sliceBytes = plain ? PLAIN_SLICE : FRAMED_SLICE;
    }

    void start(ResponseHead head) {
        if (reply.startStored(head.withLength(body.length())) && body.length() > 0) {
            next();
        } else {
            after(false);
        }
    }

    private void next() {
        int count = (int) Math.min(sliceBytes, body.length() - position);
        long from = position;
        position += count;
        reply.write(count, () -> reply.writeSlice(slice(from, count)), sent -> after(sent && position < body.length()));
    }

    private Object slice(long from, int count) {
        if (body instanceof StoredBody.InFile part) {
            return new DefaultFileRegion(part.file(), part.offset() + from, count) {
                @Override
                protected void deallocate() {
                    // The next slice needs the file.
                }
            };
        }
        ByteBuffer bytes = ((StoredBody.InMemory) body).bytes();
        return Unpooled.wrappedBuffer(bytes.slice(bytes.position() + (int) from, count));
    }

    private void after(boolean more) {
        if (more) {
            loop.later(this::next);
            return;
        }
        if (body instanceof StoredBody.InFile part) {
            try {
                part.file().close();
            } catch (IOException nothingToLose) {
                // It was only read.
            }
        }
        reply.endStored();
    }
}
