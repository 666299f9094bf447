package dev.fairing.netty.request;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.netty.accesslog.EnglishDates;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.ByteBufAllocator;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes the heads of replies for one event loop, with each status line and each second's date encoded once. */
public final class HeadEncoder {

    public static final long CHUNKED = -2;

    private static final byte[] CONTENT_LENGTH = bytes("Content-Length: ");
    private static final byte[] TRANSFER_CHUNKED = bytes("Transfer-Encoding: chunked\r\n");
    private static final byte[] CLOSE = bytes("Connection: close\r\n");
    private static final byte[] KEEP_ALIVE = bytes("Connection: keep-alive\r\n");
    private static final byte[] LINE_END = bytes("\r\n");
    private static final byte[] COLON = bytes(": ");

    private final byte[][] statusLines = new byte[1000][];
    private String date = "";
    private byte[] dateLine = {};
    private long dateSecond = -1;
    private byte[] scratch = new byte[512];
    private int size;
    private final boolean addsDate;

    HeadEncoder(boolean addsDate) {
        this.addsDate = addsDate;
    }

    /**
     * Returns a buffer that holds the head.
     *
     * @param length the Content-Length, {@link #CHUNKED} or {@link ReplyOutput#UNKNOWN_LENGTH}
     * @param room how many bytes the caller will add
     */
    public ByteBuf encode(
            ByteBufAllocator allocator, ResponseHead head, long length, boolean keepAlive, boolean http10, int room) {
        size = 0;
        put(statusLine(head));
        if (dateToAdd(head) != null) {
            put(dateLine);
        }
        for (int i = 0; i < head.size(); i++) {
            String name = head.name(i);
            if (!name.equalsIgnoreCase("Connection")) {
                put(name);
                put(COLON);
                put(head.value(i));
                put(LINE_END);
            }
        }
        if (length >= 0) {
            put(CONTENT_LENGTH);
            put(Long.toString(length));
            put(LINE_END);
        } else if (length == CHUNKED) {
            put(TRANSFER_CHUNKED);
        }
        if (!keepAlive || http10) {
            put(keepAlive ? KEEP_ALIVE : CLOSE);
        }
        put(LINE_END);
        return allocator.ioBuffer(size + room).writeBytes(scratch, 0, size);
    }

    private byte[] statusLine(ResponseHead head) {
        int status = head.status();
        if (head.reason() != null) {
            return bytes("HTTP/1.1 " + status + " " + head.reason() + "\r\n");
        }
        if (statusLines[status] == null) {
            statusLines[status] = bytes("HTTP/1.1 " + HttpResponseStatus.valueOf(status) + "\r\n");
        }
        return statusLines[status];
    }

    /** Null if the head has its own, or the server sends none. */
    @Nullable
    public String dateToAdd(ResponseHead head) {
        if (!addsDate || head.header("Date") != null) {
            return null;
        }
        long second = System.currentTimeMillis() / 1000;
        if (second != dateSecond) {
            dateSecond = second;
            date = EnglishDates.HTTP.format(Instant.ofEpochSecond(second));
            dateLine = bytes("Date: " + date + "\r\n");
        }
        return date;
    }

    private void put(byte[] bytes) {
        reserve(bytes.length);
        System.arraycopy(bytes, 0, scratch, size, bytes.length);
        size += bytes.length;
    }

    /** A {@link ResponseHead} holds only ISO-8859-1, for which the deprecated method is right and makes no copy. */
    @SuppressWarnings("deprecation")
    private void put(String text) {
        reserve(text.length());
        text.getBytes(0, text.length(), scratch, size);
        size += text.length();
    }

    private void reserve(int more) {
        if (size + more > scratch.length) {
            scratch = Arrays.copyOf(scratch, 2 * (size + more));
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }
}
