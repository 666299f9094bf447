package dev.fairing.content.coding;

import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** The content codings, the preferred one for each reply first. Brotli and zstd need their libraries. */
public enum Coding {
    ZSTD("zstd", ".zst", 3, 6, 19),
    BROTLI("br", ".br", 4, 5, 11),
    GZIP("gzip", ".gz", 6, 6, 9);

    /** How much time the bytes are worth. */
    public enum Effort {
        EACH_REPLY,
        EACH_UPDATE,
        EACH_BUILD
    }

    private static final int BUFFER = 16 * 1024;

    private final String token;
    private final String extension;
    private final int replyLevel;
    private final int updateLevel;
    private final int buildLevel;

    Coding(String token, String extension, int replyLevel, int updateLevel, int buildLevel) {
        this.token = token;
        this.extension = extension;
        this.replyLevel = replyLevel;
        this.updateLevel = updateLevel;
        this.buildLevel = buildLevel;
    }

    /** The name in a header. */
    public String token() {
        return token;
    }

    public String extension() {
        return extension;
    }

    public static @Nullable Coding named(String name) {
        for (Coding coding : values()) {
            if (coding.token.equalsIgnoreCase(name)) {
                return coding;
            }
        }
        return name.equalsIgnoreCase("x-gzip") ? GZIP : null;
    }

    /** Those that this JVM can write and read. */
    public static List<Coding> available() {
        return Libraries.AVAILABLE;
    }

    /** A flush of the stream lets the reader decode all that was written before it. */
    public OutputStream encoder(OutputStream out, Effort effort) throws IOException {
        int level = switch (effort) {
            case EACH_REPLY -> replyLevel;
            case EACH_UPDATE -> updateLevel;
            case EACH_BUILD -> buildLevel;
        };
        return switch (this) {
            case ZSTD -> Libraries.Zstd.encoder(out, level);
            case BROTLI -> Libraries.Brotli.encoder(out, level);
            case GZIP ->
                new GZIPOutputStream(out, BUFFER, true) {
                    {
                        def.setLevel(level);
                    }
                };
        };
    }

    public byte[] encode(byte[] plain, Effort effort) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = encoder(packed, effort)) {
            out.write(plain);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    public InputStream decoder(InputStream in) throws IOException {
        return switch (this) {
            case ZSTD -> Libraries.Zstd.decoder(in);
            case BROTLI -> Libraries.Brotli.decoder(in);
            case GZIP ->
                new GZIPInputStream(
                        new FilterInputStream(in) {
                            /** JDK 17 takes a pause between two gzip members for the end, unless told that more may come. */
                            @Override
                            public int available() {
                                return 1;
                            }
                        },
                        BUFFER);
        };
    }
}
