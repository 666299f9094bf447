package dev.fairing.netty.accesslog;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Where batches of whole lines go. Only the log's writer thread calls it, so it may block and needs no lock. */
@FunctionalInterface
public interface LogSink extends Closeable {
    /**
     * Takes some or all of the remaining bytes, as {@link java.nio.channels.WritableByteChannel#write} does.
     *
     * <p>The sink must move the buffer's position past every byte it took, even when it then throws. The log offers the
     * rest again from that position, which is why a failure neither tears nor repeats a line. The buffer is reused
     * after the call.
     *
     * @return how many bytes were taken
     */
    int write(ByteBuffer lines) throws IOException;

    /** Called once, after the last write. */
    @Override
    default void close() throws IOException {}

    /** The sink took bytes that may not have arrived. They count as dropped, as trying again might repeat them. */
    final class UnconfirmedWrite extends IOException {
        /** The message says why, for the log's health check. */
        public UnconfirmedWrite(String message) {
            super(message);
        }
    }
}
