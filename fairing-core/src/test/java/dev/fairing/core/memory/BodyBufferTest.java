package dev.fairing.core.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BodyBufferTest {
    private static int fullBuffersThatFit() {
        List<BodyBuffer> taken = new ArrayList<>();
        for (BodyBuffer next = new BodyBuffer(); next.makeRoom(BodyBuffer.MAX_SIZE); next = new BodyBuffer()) {
            taken.add(next);
        }
        taken.forEach(BodyBuffer::release);
        return taken.size();
    }

    @Test
    void pastItsLimitItTakesNothing() {
        BodyBuffer buffer = new BodyBuffer();
        assertThat(buffer.add(ByteBuffer.allocate(BodyBuffer.MAX_SIZE - 1))).isTrue();
        ByteBuffer two = ByteBuffer.allocate(2);
        assertThat(buffer.add(two)).isFalse();
        assertThat(two.remaining()).isEqualTo(2);
        assertThat(buffer.size()).isEqualTo(BodyBuffer.MAX_SIZE - 1);
        buffer.release();
    }

    @Test
    void threadsNeverSeeEachOthersBytesAndAllRoomComesBack() {
        int before = fullBuffersThatFit();
        assertThat((long) before * BodyBuffer.MAX_SIZE)
                .isPositive()
                .isLessThanOrEqualTo(Runtime.getRuntime().maxMemory() / 16);

        IntStream.range(0, 400).parallel().forEach(seed -> {
            Random random = new Random(seed);
            byte[] body = new byte[random.nextInt(1 << random.nextInt(20))];
            random.nextBytes(body);
            BodyBuffer buffer = new BodyBuffer();
            while (buffer.size() < body.length) {
                int piece = 1 + random.nextInt(body.length - buffer.size());
                assertThat(buffer.add(ByteBuffer.wrap(body, buffer.size(), piece)))
                        .isTrue();
            }
            assertThat(Arrays.mismatch(buffer.array(), 0, buffer.size(), body, 0, body.length))
                    .isEqualTo(-1);
            buffer.release();
            buffer.release();
        });

        assertThat(fullBuffersThatFit()).isEqualTo(before);
    }
}
