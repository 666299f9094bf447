package dev.fairing.requests.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Locale;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CircumstancesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            10.0.0.1 - ada [29/Dec/2026:11:00:00 +0100] "GET /a?at=2020-01-01T00:00:00Z HTTP/1.1" 200 5   ~ 10:00:00Z     ~ 10.0.0.1 ada
            0:0:0:0:0:0:0:1 - - [29/DEC/2026:10:00:00.250 +0000] "GET /a HTTP/1.1" 200 5                  ~ 10:00:00.250Z ~ 0:0:0:0:0:0:0:1
            {"params":{"from":"2020-01-01T00:00:00Z"},"remoteAddress":"::1","timestamp":1798538400123}    ~ 10:00:00.123Z ~ ::1
            {"ts":1798538400.5,"request":{"remote_ip":"10.0.0.2"},"user_id":"bob"}                        ~ 10:00:00.500Z ~ 10.0.0.2 bob
            {"size":1234567890,"@timestamp":"2026-12-29T05:00:00-05:00","userAgent":"Chrome/120.0.0.0"}   ~ 10:00:00Z     ~ ''
            h2 2026-12-29T10:00:00.000001Z app/lb 192.0.2.7:2817 10.0.0.1:80 0.000 200 "GET /a HTTP/2.0"  ~ 10:00:00.000001Z ~ 192.0.2.7
            2026-12-29 10:00:00 10.0.0.3 GET /a - 200                                                     ~ 10:00:00Z     ~ 10.0.0.3
            [GIN] 2026/12/29 - 10:00:00 | 200 | 1ms | 10.0.0.4 | GET "/a"                                 ~ 10:00:00Z     ~ 10.0.0.4
            INFO [2026-12-29 10:00:00,125] method=GET path=/a fwd="10.0.0.5" status=200                   ~ 10:00:00.125Z ~ 10.0.0.5
            1798538400.007 5 10.0.0.6 TCP_MISS/200 "GET /a HTTP/1.1"                                      ~ 10:00:00.007Z ~ 10.0.0.6
            """)
    void eachFormatGivesItsTimeAndClient(String line, String time, String client) {
        assertThat(Circumstances.timeOf(line)).isEqualTo(Instant.parse("2026-12-29T" + time));
        assertThat(Circumstances.timeOf(line.toLowerCase(Locale.ROOT))).isEqualTo(Circumstances.timeOf(line));
        assertThat(Circumstances.clientOf(line)).isEqualTo(client);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"GET /a?time=2026-12-29T10:00:00Z&ts=1798538400 HTTP/1.1\" 200 1798538400",
                "[31/Feb/2026:25:00:00 +0000] \"GET /a HTTP/1.1\" 200 5",
                "{\"requestTime\":12,\"time\":\"5ms\"}"
            })
    void whatOnlyLooksLikeTheTimeIsNone(String line) {
        assertThat(Circumstances.timeOf(line)).isNull();
    }

    @Test
    void aLineThatIsMangledElsewhereKeepsItsTime() {
        SplittableRandom random = new SplittableRandom(26);
        String whole = "10.0.0.1 - ada [29/Dec/2026:10:00:00 +0000] \"GET /a?x=1 HTTP/1.1\" 200 5";
        for (int i = 0; i < 5_000; i++) {
            StringBuilder line = new StringBuilder(whole);
            int at = random.nextInt(whole.length());
            line.setCharAt(at, (char) random.nextInt(256));
            Instant time = Circumstances.timeOf(line.toString());
            if (at < whole.indexOf('[') || at > whole.indexOf(']')) {
                assertThat(time).as(line.toString()).isEqualTo("2026-12-29T10:00:00Z");
            }
            assertThat(Circumstances.clientOf(line.toString())).doesNotContain("GET");
        }
    }
}
