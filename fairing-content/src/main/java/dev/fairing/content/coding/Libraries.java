package dev.fairing.content.coding;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.decoder.BrotliInputStream;
import com.aayushatharva.brotli4j.encoder.BrotliOutputStream;
import com.aayushatharva.brotli4j.encoder.Encoder;
import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import com.github.luben.zstd.util.Native;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The optional libraries, each in a class of its own that is loaded only if the library is there. */
final class Libraries {
    static final List<Coding> AVAILABLE =
            Stream.of(Coding.values()).filter(Libraries::loads).toList();

    private Libraries() {}

    private static boolean loads(Coding coding) {
        try {
            switch (coding) {
                case ZSTD -> Zstd.load();
                case BROTLI -> Brotli.load();
                case GZIP -> {}
            }
            return true;
        } catch (NoClassDefFoundError absent) {
            return false;
        } catch (LinkageError e) {
            LoggerFactory.getLogger(Coding.class)
                    .warn("{} is not offered, as its native library does not load", coding.token(), e);
            return false;
        }
    }

    static final class Brotli {
        private Brotli() {}

        static void load() {
            Brotli4jLoader.ensureAvailability();
        }

        static OutputStream encoder(OutputStream out, int level) throws IOException {
            load();
            return new BrotliOutputStream(out, new Encoder.Parameters().setQuality(level));
        }

        static InputStream decoder(InputStream in) throws IOException {
            load();
            BrotliInputStream decoder = new BrotliInputStream(in);
            // Otherwise it keeps what it has decoded until more arrives.
            decoder.enableEagerOutput();
            return decoder;
        }
    }

    static final class Zstd {
        /** The 8 MiB that RFC 9659 allows a window in HTTP. */
        private static final int MAX_WINDOW_LOG = 23;

        private Zstd() {}

        static void load() {
            Native.load();
        }

        static OutputStream encoder(OutputStream out, int level) throws IOException {
            return new ZstdOutputStream(out, level);
        }

        static InputStream decoder(InputStream in) throws IOException {
            return new ZstdInputStream(in).setLongMax(MAX_WINDOW_LOG);
        }
    }
}
