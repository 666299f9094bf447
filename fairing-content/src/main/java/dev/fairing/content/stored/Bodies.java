package dev.fairing.content.stored;

import dev.fairing.core.engine.EngineOutput;
import dev.fairing.core.exchange.StoredBody;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Entities of stored bytes. Fairing's transport sends them without a copy, and any other writes them as a stream. */
public final class Bodies {
    private static final int BUFFER = 32 * 1024;

    private Bodies() {}

    /** Makes the entity for some of a variant's bytes. */
    public interface Source {
        StreamingOutput part(long offset, long length);
    }

    /** Off the heap, where a socket can read it. The collector frees it. */
    public static ByteBuffer hold(byte[] bytes) {
        return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
    }

    public static Source inMemory(ByteBuffer whole) {
        return (offset, length) -> (EngineOutput.InMemory) out -> {
            ByteBuffer part = whole.slice((int) offset, (int) length);
            StoredBody body = new StoredBody.InMemory(length == whole.remaining() ? whole : part);
            if (!(out instanceof EngineOutput engine && engine.sendStored(body))) {
                byte[] buffer = new byte[Math.min(BUFFER, part.remaining())];
                while (part.hasRemaining()) {
                    int count = Math.min(buffer.length, part.remaining());
                    part.get(buffer, 0, count);
                    out.write(buffer, 0, count);
                }
            }
        };
    }

    /** The file is opened only if its bytes are wanted, and must then still be the one that was described. */
    public static Source inFile(Path path, BasicFileAttributes described) {
        return (offset, length) -> out -> {
            FileChannel file = FileChannel.open(path);
            boolean taken = false;
            try {
                BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
                if (file.size() != described.size() || !now.lastModifiedTime().equals(described.lastModifiedTime())) {
                    throw new jakarta.ws.rs.ServiceUnavailableException("The file is being replaced", 1L);
                }
                taken = out instanceof EngineOutput engine
                        && engine.sendStored(new StoredBody.InFile(file, offset, length));
                if (!taken) {
                    copy(Channels.newInputStream(file.position(offset)), length, out);
                }
            } finally {
                if (!taken) {
                    file.close();
                }
            }
        };
    }

    /** For a file that can only be read from its start, as in a jar. */
    public static Source streamed(Path path) {
        return (offset, length) -> out -> {
            try (InputStream in = Files.newInputStream(path)) {
                in.skipNBytes(offset);
                copy(in, length, out);
            }
        };
    }

    private static void copy(InputStream in, long length, OutputStream out) throws IOException {
        byte[] buffer = new byte[(int) Math.min(BUFFER, length)];
        for (long left = length; left > 0; ) {
            int count = in.read(buffer, 0, (int) Math.min(buffer.length, left));
            if (count < 0) {
                throw new java.io.EOFException("The file has become shorter");
            }
            out.write(buffer, 0, count);
            left -= count;
        }
    }
}
