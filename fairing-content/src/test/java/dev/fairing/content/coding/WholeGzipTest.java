package dev.fairing.content.coding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JDK's zlib is the other implementation, both for inflating and for the size. */
class WholeGzipTest {
    private static final int[] SIZES = {256, 1400, 8000, 8200, 27_000, 65_000, 66_000, 400_000};

    /** JSON records, whose values are drawn from so many. The fewer they are, the more repetitive it is. */
    private static byte[] json(Random random, int size, int variety) {
        StringBuilder text = new StringBuilder("[");
        for (int id = 0; text.length() < size; id++) {
            text.append(
                    "{\"id\":%s,\"customerReference\":\"%s\",\"amountInCents\":%s,\"paymentStatus\":\"%s\",\"links\":{\"self\":\"/v1/payments/%1$s\"}},"
                            .formatted(
                                    id,
                                    new UUID(new Random(random.nextInt(variety)).nextLong(), 7),
                                    random.nextInt(variety),
                                    random.nextBoolean() ? "PAID" : "OPEN"));
        }
        return text.toString().getBytes(UTF_8);
    }

    private static byte[] inflate(byte[] packed) {
        try {
            return new GZIPInputStream(new ByteArrayInputStream(packed)).readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void anyPartOfAnyArrayComesBackWhileOtherThreadsCompress() {
        assertThat(WholeGzip.isAvailable()).isTrue();
        IntStream.range(0, 600).parallel().forEach(seed -> {
            Random random = new Random(seed);
            byte[] all = json(random, random.nextInt(1 << random.nextInt(19)), 1 + random.nextInt(1000));
            if (seed % 3 == 0) {
                random.nextBytes(all);
            }
            int from = random.nextInt(all.length);
            int to = random.nextInt(from, all.length + 1);

            assertThat(inflate(WholeGzip.compress(all, from, to - from)))
                    .as("seed %d", seed)
                    .isEqualTo(Arrays.copyOfRange(all, from, to));
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5, 100, 1_000_000})
    void itGivesAtMostFivePercentMoreThanZlibsDefault(int variety) {
        for (int size : SIZES) {
            byte[] plain = json(new Random(size), size, variety);
            int zlibs = Coding.GZIP.encode(plain, Coding.Effort.EACH_REPLY).length;

            assertThat(WholeGzip.compress(plain, 0, plain.length).length)
                    .as("%d bytes", size)
                    .isLessThanOrEqualTo(zlibs * 105 / 100);
        }
    }

    @Test
    void theGuessRisesAtOnceAndFallsSlowlyAndOnlyForBodiesOfThatLength() {
        LevelChoice levels = new LevelChoice();
        assertThat(levels.guess(20_000)).isEqualTo(4);
        assertThat(levels.learn(20_000, 1000)).isEqualTo(7);
        assertThat(levels.guess(30_000)).isEqualTo(7);
        assertThat(levels.guess(40_000)).isEqualTo(4);

        IntStream.range(0, 31).forEach(i -> levels.learn(20_000, 10_000));
        assertThat(levels.guess(20_000)).isEqualTo(7);
        IntStream.range(0, 65).forEach(i -> levels.learn(20_000, 10_000));
        assertThat(levels.guess(20_000)).isEqualTo(4);
    }
}
