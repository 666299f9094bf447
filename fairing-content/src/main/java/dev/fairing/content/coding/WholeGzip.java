package dev.fairing.content.coding;

import static java.util.Objects.requireNonNull;

import com.fulcrumgenomics.jlibdeflate.LibdeflateCompressor;
import dev.fairing.core.memory.Spares;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/**
 * Compresses a whole body with libdeflate, at the lowest level that stays within 5% of the size that zlib's default
 * gives. It cannot compress a stream. Any thread may call it.
 */
public final class WholeGzip {
    private static final LevelChoice LEVELS = new LevelChoice();

    private static final Map<Integer, Level> COMPRESSORS = IntStream.rangeClosed(
                    LevelChoice.LOWEST, LevelChoice.HIGHEST)
            .boxed()
            .collect(Collectors.toUnmodifiableMap(number -> number, Level::new));
    private static final boolean AVAILABLE = loads();

    private WholeGzip() {}

    /** False where the native library does not load. The caller then uses the JDK's zlib. */
    public static boolean isAvailable() {
        return AVAILABLE;
    }

    private static boolean loads() {
        try {
            return compress(new byte[1], 0, 1).length > 0;
        } catch (LinkageError e) {
            LoggerFactory.getLogger(WholeGzip.class)
                    .info("gzip uses the JDK's slower compressor, as libdeflate does not load: {}", e.toString());
            return false;
        }
    }

    /** Only if it {@link #isAvailable}. The result for the same bytes can differ from call to call. */
    public static byte[] compress(byte[] plain, int offset, int length) {
        int guess = LEVELS.guess(length);
        byte[] packed = requireNonNull(COMPRESSORS.get(guess)).compress(plain, offset, length);
        int needed = LEVELS.learn(length, packed.length);
        return needed > guess ? requireNonNull(COMPRESSORS.get(needed)).compress(plain, offset, length) : packed;
    }

    /** The compressors of one level. */
    private static final class Level {

        private static final int SCRATCH_SIZE = 64 * 1024;

        /** It has about 0.7 MB of native memory. */
        @SuppressWarnings("ArrayRecordComponent")
        private record Compressor(LibdeflateCompressor library, byte[] scratch) {}

        private final int number;
        private final Spares<Compressor> spares =
                new Spares<>(Math.max(8, Runtime.getRuntime().availableProcessors()));

        Level(int number) {
            this.number = number;
        }

        byte[] compress(byte[] plain, int offset, int length) {
            Compressor spare = spares.take();
            Compressor used =
                    spare != null ? spare : new Compressor(new LibdeflateCompressor(number), new byte[SCRATCH_SIZE]);
            try {
                int bound = used.library.gzipCompressBound(length);
                byte[] out = bound <= SCRATCH_SIZE ? used.scratch : new byte[bound];
                return Arrays.copyOf(out, used.library.gzipCompress(plain, offset, length, out, 0, out.length));
            } finally {
                if (!spares.keep(used)) {
                    used.library.close();
                }
            }
        }
    }
}
