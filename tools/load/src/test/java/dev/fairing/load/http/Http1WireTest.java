package dev.fairing.load.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.fairing.load.generator.Generator;
import dev.fairing.load.generator.Stub;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import java.io.IOException;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class Http1WireTest {
    private static final Pace TEN = new Pace(100, 0, 0.1, 5, 2, 1);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET  | HTTP/1.1 200 OK~Transfer-Encoding: chunked~~2~ab~1~c~0~X: y~~     | 200 | 3
            GET  | HTTP/1.1 103 Hints~~HTTP/1.1 100 Go~~HTTP/1.1 201 OK~Content-Length: 1~~a | 201 | 1
            HEAD | HTTP/1.1 200 OK~Content-Length: 5000~~                            | 200 | 0
            GET  | HTTP/1.1 204 None~~                                               | 204 | 0
            GET  | HTTP/1.1 304 Same~Content-Length: 9~~                             | 304 | 0
            GET  | HTTP/1.0 200 OK~~four<close>                                      | 200 | 4
            GET  | HTTP/1.1 200 OK~~four<close>                                      | 200 | 4
            GET  | HTTP/1.1 200 OK~Connection: close~Content-Length: 1~~a<close>     | 200 | 1
            """)
    void eachFramingIsOneSuccess(String method, String reply, String status, int bytes) throws IOException {
        try (Stub stub = new Stub((number, head) -> reply.replace("~", "\r\n"))) {
            Measurement run = stub.load(TEN, method, new Generator.Observer() {}, new CompletableFuture<>());
            assertThat(run.causes()).isEmpty();
            assertThat(run.statuses()).containsExactly(entry(status, 10L));
            assertThat(run.bodyBytes()).isEqualTo(10L * bytes);
            assertThat(run.bytesReceived())
                    .isEqualTo(10L
                            * reply.replace("~", "\r\n").replace(Stub.CLOSE, "").length());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTP/1.1 200 OK~Content-Length: 5~~ab<close>",
                "HTTP/1.1 200 OK~Transfer-Encoding: chunked~~2~ab~<close>",
                "HTTP/1.1 200 OK~Transfer-Encoding: chunked~~zz~",
                "HTTP/1.1 200 OK~Content-Le<close>",
                "SSH-2.0-OpenSSH~",
                "HTTP/1.1 101 Switching~Upgrade: other~~",
                "HTTP/1.1 404 Not Found~Content-Length: 0~~"
            })
    void aTornOrWrongReplyIsAnErrorAndNoThroughput(String reply) throws IOException {
        try (Stub stub = new Stub((number, head) -> reply.replace("~", "\r\n"))) {
            Measurement run = stub.load(TEN);
            assertThat(run.failures().error()).isEqualTo(10);
            assertThat(run.achievedRate()).isZero();
        }
    }

    @Test
    void mangledRepliesLoseNoRequest() throws IOException {
        try (Stub stub = new Stub((number, head) -> {
            SplittableRandom random = new SplittableRandom(number);
            StringBuilder reply = new StringBuilder(
                    "HTTP/1.1 200 OK\r\nContent-Encoding: br\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n0\r\n\r\n");
            reply.setCharAt(random.nextInt(reply.length()), (char) random.nextInt(256));
            return reply + Stub.CLOSE;
        })) {
            Measurement run = stub.load(new Pace(500, 0, 1, 30, 8, 1));
            assertThat(run.ok()).isPositive();
            assertThat(run.failures().error()).isPositive().isEqualTo(run.failed());
        }
    }
}
