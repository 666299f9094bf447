package dev.fairing.tokens.wire;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.handler.codec.ByteToMessageDecoder;
import dev.fairing.shaded.io.netty.handler.codec.CorruptedFrameException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Cuts a stream into messages, each after its length as a varint. After a bad frame it throws, and then reads no more. */
public final class Frames extends ByteToMessageDecoder {
    public static final int MAX_BYTES = 4096;
    /** A server reads no more from a connection while so many of its requests are unanswered. */
    public static final int MAX_IN_FLIGHT = 4096;

    private static final int MAX_PREFIX = 5;

    private final Parser<? extends MessageLite> parser;
    private boolean broken;

    public Frames(Parser<? extends MessageLite> parser) {
        this.parser = parser;
    }

    /** Appends a frame. */
    public static void write(MessageLite message, ByteBuf out) {
        int size = message.getSerializedSize();
        byte[] frame = new byte[CodedOutputStream.computeUInt32SizeNoTag(size) + size];
        try {
            CodedOutputStream.newInstance(frame).writeMessageNoTag(message);
        } catch (IOException cannotBeTooShort) {
            throw new UncheckedIOException(cannotBeTooShort);
        }
        out.writeBytes(frame);
    }

    /** Whether part of a frame has arrived. */
    public boolean isMidFrame() {
        return actualReadableBytes() > 0;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (broken) {
            in.skipBytes(in.readableBytes());
            return;
        }
        long size = 0;
        for (int prefix = 0; prefix < in.readableBytes(); prefix++) {
            byte next = in.getByte(in.readerIndex() + prefix);
            size |= (next & 0x7fL) << (7 * prefix);
            if (size > MAX_BYTES || prefix == MAX_PREFIX) {
                throw refuse("A frame is longer than " + MAX_BYTES + " bytes");
            }
            if (next >= 0) {
                if (in.readableBytes() > prefix + size) {
                    out.add(parse(in.skipBytes(prefix + 1), (int) size));
                }
                return;
            }
        }
    }

    private MessageLite parse(ByteBuf in, int size) {
        byte[] message = new byte[size];
        in.readBytes(message);
        try {
            return parser.parseFrom(message);
        } catch (InvalidProtocolBufferException e) {
            throw refuse("A frame is no message of this protocol: " + e.getMessage());
        }
    }

    private CorruptedFrameException refuse(String why) {
        broken = true;
        return new CorruptedFrameException(why);
    }
}
