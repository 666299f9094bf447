package dev.fairing.netty.request;

import static java.nio.charset.StandardCharsets.US_ASCII;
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

    private static ByteBuffer head(String text) {
        return ByteBuffer.wrap(text.getBytes(US_ASCII));
    }

    private Mirrors.@Nullable Mirror heat(ByteBuffer body) {
        for (int i = 1; i < Mirrors.HOT; i++) {
            assertThat(mirrors.acquire(head("any"), body)).isNull();
        }
        return mirrors.acquire(head("any"), body);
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
        assertThat(mirrors.acquire(head("any"), body)).isNull();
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

    private int send(String head, ByteBuffer body, int times) {
        int offset = -1;
        for (int i = 0; i < times; i++) {
            Mirrors.Mirror mirror = requireNonNull(mirrors.acquire(head(head), body));
            offset = mirror.bodyOffset();
            mirror.release();
        }
        return offset;
    }

    @Test
    void aHeadThatKeepsComingJoinsItsBodyAndIsNeverSentForAnother() throws IOException {
        ByteBuffer body = body(100_000);
        requireNonNull(heat(body)).release();
        assertThat(send("first", body, Mirrors.SAME_HEADS)).isZero();
        Mirrors.Mirror slow = requireNonNull(mirrors.acquire(head("first"), body));
        FileChannel file = slow.file();
        assertThat(send("other", body, 1)).isZero();
        assertThat(send("first", body, 1)).isEqualTo(5);

        assertThat(send("second", body, 2 * Mirrors.SAME_HEADS)).isZero();
        mirrors.sweep();
        mirrors.sweep();
        assertThat(ByteBuffer.wrap(Channels.newInputStream(file.position(0)).readAllBytes()))
                .isEqualTo(ByteBuffer.allocate(100_005)
                        .put(head("first"))
                        .put(body.duplicate())
                        .flip());
        slow.release();
        assertThat(send("second", body, 2)).isEqualTo(6);
        assertThat(file.isOpen()).isFalse();
    }
}
