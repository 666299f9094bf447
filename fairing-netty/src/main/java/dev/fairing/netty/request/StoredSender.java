package dev.fairing.netty.request;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.exchange.StoredBody;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.DefaultFileRegion;
import dev.fairing.shaded.io.netty.channel.epoll.EpollSocketChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * Sends a stored body from the event loop, with no worker and no copy. One slice is under way at a time, so that the
 * write timeout sees progress, TLS holds little for a slow client, and other connections get their turns.
 */
final class StoredSender {
    private static final int PLAIN_SLICE = 512 * 1024;
    private static final int FRAMED_SLICE = 64 * 1024;

    private final Loop loop;
    private final ReplyOutput reply;
    /** The socket, if the bytes go to it as they are. */
    private final @Nullable Channel plain;

    private StoredBody body;
    private Mirrors.@Nullable Mirror mirror;
    /** The length of the head, if the file holds it just before the body. It then leaves with the first slice. */
    private int headInFile;

    private long position;

    StoredSender(Loop loop, ReplyOutput reply, StoredBody body, @Nullable Channel plain) {
        this.loop = loop;
        this.reply = reply;
        this.body = body;
        this.plain = plain;
    }

    void start(ResponseHead head) {
        if (!reply.begin(head.withLength(body.length()), this::writeHead) || body.length() == 0) {
            after(false);
            return;
        }
        // A file takes a call of its own, before which the head would leave as a packet of its own.
        boolean corks = body instanceof StoredBody.InFile && headInFile == 0;
        cork(corks, true);
        next();
        cork(corks, false);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void writeHead(ResponseHead head) {
        if (plain == null || !reply.hasBody || !(body instanceof StoredBody.InMemory held)) {
            reply.writeHead(head);
            return;
        }
        ByteBuf encoded = reply.encodeHead(head);
        mirror = loop.mirrors.acquire(encoded.nioBuffer(), held.bytes());
        if (mirror != null) {
            headInFile = mirror.bodyOffset();
            body = new StoredBody.InFile(mirror.file(), headInFile, body.length());
        }
        if (headInFile == 0) {
            plain.write(encoded);
        } else {
            encoded.release();
        }
    }

    private void cork(boolean wanted, boolean on) {
        if (wanted && plain instanceof EpollSocketChannel socket && socket.isOpen()) {
            socket.config().setTcpCork(on);
        }
    }

    private void next() {
        int count = (int) Math.min(plain == null ? FRAMED_SLICE : PLAIN_SLICE, body.length() - position);
        long from = position;
        position += count;
        reply.write(count, () -> reply.writeSlice(slice(from, count)), sent -> after(sent && position < body.length()));
    }

    private Object slice(long from, int count) {
        if (body instanceof StoredBody.InFile part) {
            int before = from == 0 ? headInFile : 0;
            return new DefaultFileRegion(part.file(), part.offset() + from - before, (long) count + before) {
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
        if (mirror != null) {
            mirror.release();
        } else if (body instanceof StoredBody.InFile part) {
            close(part.file());
        }
        reply.endStored();
    }

    static void close(@Nullable FileChannel file) {
        try (file) {
            // Closing is all.
        } catch (IOException nothingToLose) {
            // Nobody will read it again.
        }
    }
}
