package dev.fairing.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.content.coding.AcceptedCodings;
import dev.fairing.content.coding.Coding;
import dev.fairing.standalone.FairingServer;
import dev.fairing.testkit.CompressionContract;
import dev.fairing.testkit.RawReply;
import jakarta.ws.rs.container.ContainerResponseFilter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CompressionTest extends CompressionContract {
    /** A header's value is turned into text when the head is sent, and so by the thread that compressed. */
    private final ContainerResponseFilter spy =
            (request, response) -> response.getHeaders().add("X-Thread", new Object() {
                @Override
                public String toString() {
                    return Thread.currentThread().getName();
                }
            });

    private final FairingServer server = FairingServer.builder()
            .host("127.0.0.1")
            .port(0)
            .withoutAdminPort()
            .withoutAccessLog()
            .register(new Compression().maxInflatedBody(1_000_000))
            .register(new Texts())
            .register(spy)
            .start();

    @Override
    protected int port() {
        return server.port();
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void onlyASmallBodyIsCompressedOnTheLoop() {
        assertThat(get("/loop?n=2000", GZIP).header("X-Thread")).contains("loop");
        assertThat(get("/loop?n=100000", GZIP).header("X-Thread")).contains("worker");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "br", "zstd"})
    void eachCodingGoesBothWaysAndATornBodyIs400(String name) throws IOException {
        Coding coding = Coding.named(name);
        RawReply reply = get("?n=" + TEXT.length(), "Accept-Encoding: " + name);
        assertThat(reply.header("Content-Encoding")).isEqualTo(name);
        assertThat(coding.decoder(new ByteArrayInputStream(reply.bytes()))).hasContent(TEXT);
        assertThat(upload(name, reply.bytes())).isEqualTo("200 " + TEXT.length());
        assertThat(upload(name, Arrays.copyOf(reply.bytes(), 500)))
                .startsWith("400 ")
                .contains("not whole " + name);
        assertThat(upload(name, coding.encode(new byte[50_000_000], Coding.Effort.EACH_REPLY)))
                .startsWith("413 ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "br", "zstd"})
    void aFlushOfEachEncoderGivesTheReaderAllThatWasWritten(String name) throws IOException {
        ByteArrayOutputStream wire = new ByteArrayOutputStream();
        try (OutputStream out = Coding.named(name).encoder(wire, Coding.Effort.EACH_REPLY)) {
            out.write("line\n".getBytes(UTF_8));
            out.flush();
            InputStream in = Coding.named(name).decoder(new ByteArrayInputStream(wire.toByteArray()));
            // A byte at a time, as a larger read looks ahead.
            for (char expected : "line\n".toCharArray()) {
                assertThat(in.read()).isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gzip, deflate, br, zstd   | zstd
            gzip, br                  | br
            br;q=0.5, GZIP ; Q=0.8    | gzip
            *                         | zstd
            *, zstd;q=0, br;q=0.000   | gzip
            x-gzip                    | gzip
            gzip;q=0.1, identity      |
            gzip;q=much               |
            deflate, identity;q=0     |
            """)
    void weightsDecideAndThenOurOrder(String accepted, String chosen) {
        assertThat(get("", "Accept-Encoding: " + accepted).header("Content-Encoding"))
                .isEqualTo(chosen);
    }

    @Test
    void noHeaderChoosesACodingThatItDoesNotName() {
        List<String> parts = List.of("gzip", "br", ",", ",", ";", "q=", "0", "1", ".", " ", "\"", "=", "-");
        SplittableRandom random = new SplittableRandom(4);
        for (int i = 0; i < 20_000; i++) {
            String header = random.ints(random.nextInt(8), 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(Collectors.joining());
            Coding best = new AcceptedCodings(header).best(Coding.available());
            assertThat(header).contains(best == null ? "" : best.token());
        }
    }
}
