package dev.fairing.netty;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class MirrorsTest {
    private final Mirrors mirrors = new Mirrors();

    @AfterEach
    void close() {
        mirrors.close();
    }

    private static ByteBuffer body(int bytes) {
        byte[] content = new byte[bytes];
        new Random(bytes).nextBytes(content);
        return ByteBuffer.wrap(content);
    }

    private Mirrors.@Nullable Mirror heat(ByteBuffer body) {
        for (int i = 1; i < Mirrors.HOT; i++) {
            assertThat(mirrors.acquire(body)).isNull();
        }
        return mirrors.acquire(body);
    }

    @Test
    void aMirrorHoldsTheSameBytesUntilItsLastSenderIsDoneAndItHasGoneCold() throws IOException {
        ByteBuffer body = body(100_000);
        Mirrors.Mirror mirror = requireNonNull(heat(body));
        FileChannel file = mirror.file();
        mirrors.sweep();
        mirrors.sweep();
        assertThat(ByteBuffer.wrap(Channels.newInputStream(file.position(0)).readAllBytes()))
                .isEqualTo(body);
        mirror.release();
        mirrors.sweep();
        assertThat(file.isOpen()).isFalse();
        assertThat(mirrors.acquire(body)).isNull();
    }

    @Test
    void mirrorsStayWithinTheirRoomAndGiveItBack() {
        for (int round = 0; round < 2; round++) {
            assertThat(IntStream.range(0, 20).filter(i -> heat(body(2 << 20)) != null))
                    .hasSize(16);
            mirrors.close();
            assertThat(IntStream.range(0, 150).filter(i -> heat(body(32 << 10)) != null))
                    .hasSize(128);
            mirrors.close();
        }
    }
}
