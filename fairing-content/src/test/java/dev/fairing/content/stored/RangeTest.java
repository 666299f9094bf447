package dev.fairing.content.stored;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RangeTest {
    @Test
    void aRangeIsTheBytesThatItNamesAndThatExist() {
        SplittableRandom random = new SplittableRandom(6);
        for (int i = 0; i < 5_000; i++) {
            int size = 1 + random.nextInt(20);
            int first = random.nextInt(25);
            int last = first + random.nextInt(25);
            assertThat(bytes("bytes=" + first + "-" + last, size))
                    .isEqualTo(where(size, at -> at >= first && at <= last));
            assertThat(bytes("Bytes=" + first + "-", size)).isEqualTo(where(size, at -> at >= first));
            assertThat(bytes("bytes=-" + first, size)).isEqualTo(where(size, at -> at >= size - first));
        }
        assertThat(Range.of("bytes=1-99999999999999999999", 5)).isEqualTo(new Range(1, 4));
    }

    private static List<Long> bytes(String header, int size) {
        Range range = Range.of(header, size);
        return LongStream.range(range.offset(), range.offset() + range.length())
                .boxed()
                .toList();
    }

    private static List<Long> where(int size, java.util.function.LongPredicate wanted) {
        return LongStream.range(0, size).filter(wanted).boxed().toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "bytes=", "bytes=-", "bytes=3-2", "bytes=0-1,3-4", "lines=0-1", "bytes=a-b", "bytes=--1"})
    void anyOtherHeaderIsIgnored(String header) {
        assertThat(Range.of(header, 10)).isNull();
    }
}
