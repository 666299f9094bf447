package dev.fairing.netty.accesslog;

import static dev.fairing.netty.accesslog.Lines.NOW;
import static dev.fairing.netty.accesslog.Lines.format;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.fairing.core.exchange.RouteName;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatternTest {
    private final FakeExchange exchange = new FakeExchange("/items/7?a=b%20c");

    @Test
    void theDefaultIsTheCombinedFormatAndTheDuration() {
        exchange.requestHeaders.put("user-agent", "curl/8 (Linux)");
        assertThat(format(AccessLogOptions.DEFAULT_PATTERN, exchange))
                .isEqualTo("192.0.2.7 - - [09/Sep/2025:23:04:05 +0000] \"GET /items/7?a=b%20c HTTP/1.1\" 200 32"
                        + " \"-\" \"curl/8 (Linux)\" 2345");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            %h %clientHost %a %remoteIP              | 192.0.2.7 192.0.2.7 192.0.2.7 192.0.2.7
            %l %u %user                              | - ada ada
            %requestURL                              | GET /items/7?a=b%20c HTTP/1.1
            %m %requestMethod %H %protocol           | GET GET HTTP/1.1 HTTP/1.1
            %U %requestURI %q %queryString           | /items/7 /items/7 ?a=b%20c ?a=b%20c
            %s %statusCode %b %B %bytesSent          | 200 200 32 32 32
            %D %elapsedTime %T %elapsedSeconds       | 2345 2345 2 2
            %elapsedMicros %route %localPort         | 2345678 /items/{id} 8080
            %i{x-id} %header{ X-Id } %i{'X-Id'} %i{No} | 42 42 42 -
            %responseHeader{ETag} %responseHeader{No} | v1 null
            %date %t{}                               | 09/Sep/2025:23:04:05 +0000 09/Sep/2025:23:04:05 +0000
            %t{ISO8601} %t{STRICT}                   | 2025-09-09 23:04:05,067 2025-09-09T23:04:05,067
            %t{dd/MM/yyyy:HH:mm:ss Z,Asia/Tokyo}     | 10/09/2025:08:04:05 +0900
            %t{"HH:mm,SSS", UTC} %t{MMMM,UTC,fr}     | 23:04,067 septembre
            [%6m] [%-6m] [%2m]                       | [   GET] [GET   ] [GET]
            \\%\\(%s\\)\\\\ %D\\_ms %s{}é            | %(200)\\ 2345ms 200é
            %s%n                                     | 200
            CLF                                      | 192.0.2.7 - ada [09/Sep/2025:23:04:05 +0000] "GET /items/7?a=b%20c HTTP/1.1" 200 32
            """)
    void eachWordWritesItsValue(String pattern, String line) {
        exchange.user = "ada";
        exchange.route = new RouteName("GET", "/items/{id}");
        exchange.requestHeaders.put("X-Id", "42");
        exchange.responseHeaders.put("ETag", "v1");
        assertThat(format(pattern, exchange)).isEqualTo(line);
    }

    @Test
    void absentValuesKeepTheirPlace() {
        FakeExchange bare = new FakeExchange("");
        bare.user = "";
        bare.bodyBytes = 0;
        assertThat(format("%U [%q] %u \"%u\" %route %b %r", bare)).isEqualTo("- [] - \"\" - 0 GET - HTTP/1.1");
    }

    @Test
    void aCachedTimestampFollowsTheClockBothWays() {
        LinePattern pattern = PatternParser.parse("%t{HH:mm:ss} %t{ss.SSS}", ZoneId.of("Europe/Paris"));
        assertThat(format(pattern, exchange, NOW)).isEqualTo("01:04:05 05.067");
        assertThat(format(pattern, exchange, NOW + 932)).isEqualTo("01:04:05 05.999");
        assertThat(format(pattern, exchange, NOW + 933)).isEqualTo("01:04:06 06.000");
        assertThat(format(pattern, exchange, NOW - 68)).isEqualTo("01:04:04 04.999");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            %h %status       | %status at position 4 is not a known word | %statusCode
            %Dms             | %Dms at position 1                        | put \\_ between
            100%             | % at position 4 has no word               | \\%
            %i               | needs the name of one header              | %i{Content-Type}
            %i{User Agent}   | needs the name of one header              | %i{Content-Type}
            %i{Referer       | is never closed                           | }
            %s{x}            | takes no options                          | Remove
            %t{bb}           | bad format 'bb'                           | DateTimeFormatter
            %t{HH:mm:ss,SSS} | unknown time zone 'SSS'                   | quote a format
            %red(%s)         | %red( at position 1                       | not supported
            %.5U             | maximum width                             | minimum
            %99999999999s    | bad width                                 | 999
            a\\q             | \\q at position 2 is not an escape        | \\t
            ``               | is empty                                  | %h
            """)
    void aBadPatternIsRefusedWithItsPlaceAndARemedy(String pattern, String problem, String remedy) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> format(pattern, exchange))
                .withMessageContaining(problem)
                .withMessageContaining(remedy);
    }

    @Test
    void anySequenceOfPiecesWritesTheirValuesInOrder() {
        List<Map.Entry<String, String>> pieces = List.of(
                Map.entry("%s\\_", "200"),
                Map.entry("%m{}", "GET"),
                Map.entry("%i{No}", "-"),
                Map.entry("%5b ", "   32 "),
                Map.entry("%t{'HH,mm'}", "23,04"),
                Map.entry("\\%", "%"),
                Map.entry("\\\\", "\\"),
                Map.entry("\\t", "\t"),
                Map.entry("\"", "\""),
                Map.entry("{x}", "{x}"),
                Map.entry("(s)", "(s)"),
                Map.entry("日", "日"));
        Random random = new Random(1);
        for (int round = 0; round < 2_000; round++) {
            StringBuilder pattern = new StringBuilder(">");
            StringBuilder line = new StringBuilder(">");
            random.ints(random.nextInt(10), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .forEach(piece -> {
                        pattern.append(piece.getKey());
                        line.append(piece.getValue());
                    });
            assertThat(format(pattern.toString(), exchange)).as("%s", pattern).isEqualTo(line.toString());
        }
    }

    @Test
    void anyTextIsEitherAPatternOrRefusedWithAPosition() {
        String alphabet = "%%%{{}}\\\"',.-()019stinHUx_é";
        Random random = new Random(2);
        int accepted = 0;
        for (int round = 0; round < 10_000; round++) {
            StringBuilder text = new StringBuilder(random.nextBoolean() ? "%t{" : "");
            random.ints(1 + random.nextInt(8), 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
            LinePattern pattern;
            try {
                pattern = PatternParser.parse(text.toString(), ZoneOffset.UTC);
            } catch (IllegalArgumentException e) {
                assertThat(e).hasMessageContaining(" at position ");
                continue;
            }
            LineBuffer out = new LineBuffer(1);
            pattern.write(exchange, NOW, out);
            assertThat(out.view(out.size() - 1, out.size()).get()).isEqualTo((byte) '\n');
            accepted++;
        }
        assertThat(accepted).isBetween(1_000, 9_000);
    }
}
