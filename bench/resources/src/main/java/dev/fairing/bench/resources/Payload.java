package dev.fairing.bench.resources;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;

/** A body of any length that both ends can produce and check without holding it. */
public final class Payload {
    private static final int BLOCK = 64 * 1024;

    private Payload() {}

    public static void write(long bytes, OutputStream out) throws IOException {
        byte[] block = new byte[BLOCK];
        new Random(1).nextBytes(block);
        for (long offset = 0; offset < bytes; offset += BLOCK) {
            // No two blocks are alike, so that one sent twice or out of order changes the checksum.
            ByteBuffer.wrap(block).putLong(offset);
            out.write(block, 0, (int) Math.min(BLOCK, bytes - offset));
        }
    }

    /** The length and checksum of what {@link #write} produces. */
    public static String fingerprint(long bytes) throws IOException {
        Checksum checksum = new CRC32C();
        write(bytes, new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
        return describe(bytes, checksum);
    }

    /** The length and checksum of the rest of a stream. */
    public static String fingerprint(InputStream in) throws IOException {
        Checksum checksum = new CRC32C();
        byte[] block = new byte[BLOCK];
        long bytes = 0;
        for (int read = in.read(block); read >= 0; read = in.read(block)) {
            checksum.update(block, 0, read);
            bytes += read;
        }
        return describe(bytes, checksum);
    }

    private static String describe(long bytes, Checksum checksum) {
        return bytes + " bytes, CRC-32C " + Long.toHexString(checksum.getValue());
    }
}
