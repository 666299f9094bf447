package dev.fairing.bench.resources;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class PayloadTest {
    @Test
    void theFingerprintMatchesOnlyAnIntactBody() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Payload.write(200_001, out);
        byte[] body = out.toByteArray();
        String expected = Payload.fingerprint(200_001);
        assertThat(Payload.fingerprint(new ByteArrayInputStream(body))).isEqualTo(expected);

        System.arraycopy(body, 0, body, 65_536, 65_536);
        assertThat(Payload.fingerprint(new ByteArrayInputStream(body))).isNotEqualTo(expected);
    }
}
