package dev.fairing.cache.routes;

import dev.fairing.core.engine.Entities;
import dev.fairing.core.memory.BodyBuffer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Takes an entity from its writer into memory. One that is too large to keep flows on to the client. */
final class Capture extends OutputStream implements Entities.IgnoresClose {
    private static final int MAX_BYTES = 1 << 20;

    private final BodyBuffer buffer = new BodyBuffer();
    private final OutputStream wire;
    private final Runnable whenTooLarge;
    private boolean tooLarge;

    Capture(OutputStream wire, Runnable whenTooLarge) {
        this.wire = wire;
        this.whenTooLarge = whenTooLarge;
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (!tooLarge) {
            if (length <= MAX_BYTES - buffer.size() && buffer.add(ByteBuffer.wrap(bytes, offset, length))) {
                return;
            }
            tooLarge = true;
            whenTooLarge.run();
            wire.write(buffer.array(), 0, buffer.size());
            release();
        }
        wire.write(bytes, offset, length);
    }

    @Override
    public void flush() throws IOException {
        if (tooLarge) {
            wire.flush();
        }
    }

    /** Null if the bytes have gone to the client. They last until {@link #release}. */
    @Nullable
    BodyBuffer whole() {
        return tooLarge ? null : buffer;
    }

    void release() {
        buffer.release();
    }
}
