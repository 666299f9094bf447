package dev.fairing.core.exchange;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Bytes that already exist and do not change, which a transport can send without copying them. */
public sealed interface StoredBody {
    long length();

    /** From the buffer's position to its limit, which nobody moves. A transport may cache by the buffer's identity. */
    record InMemory(ByteBuffer bytes) implements StoredBody {
        @Override
        public long length() {
            return bytes.remaining();
        }
    }

    /** A transport that takes it also closes the file. */
    record InFile(FileChannel file, long offset, long length) implements StoredBody {}
}
