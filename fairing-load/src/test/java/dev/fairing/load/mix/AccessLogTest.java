package dev.fairing.load.mix;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessLogTest {
    private static final String START = "10.0.0.1 - ada [29/Dec/2026:10:00:00 +0000] ";
    private static final String CLEAN =
            START + "\"GET /a?x=1 HTTP/1.1\" 200 5\n" + START + "\"POST /b HTTP/1.1\" 201 -\n";

    @TempDir
    Path folder;

    private Mix read(byte[] bytes) throws IOException {
        return new AccessLog(Files.write(folder.resolve("access.log"), bytes)).toMix(entry -> true);
    }

    private Mix read(String text) throws IOException {
        return read(text.getBytes(UTF_8));
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ~"GET /a?x=1 HTTP/1.0" 200 2326                                      | GET /a?x=1
            ~"HEAD /a HTTP/2.0" 304 - "http://r/] \\"GET /no" "curl/8"           | HEAD /a
            ~"GET /a HTTP/1.1" 200 5 "-" "Mozilla/5.0 (X11)" 12                  | GET /a
            ~"GET /k\\xC3\\xB6ln?q=\\x22a\\" HTTP/1.1" 200 5                     | GET /k%C3%B6ln?q="a"
            ~"GET http://other.invalid:81/a?b HTTP/1.1" 200 5                    | GET /a?b
            {"method":"GET","uri":"/köln","status":200}                          | GET /k%C3%B6ln
            {"method":"GET","uri":"/a","pathQuery":"/a?b=c"}                     | GET /a?b=c
            {"url":"PUT /a?b=c HTTP/1.1"}                                        | PUT /a?b=c
            {"method":"GET","uri":"/a","params":{"b":["c d","&"]}}               | GET /a?b=c%20d&b=%26
            {"method":"GET","uri":"/a\\r\\nX: y"}                                | GET /a%0D%0AX:%20y
            """)
    void eachFormatGivesItsRequest(String line, String request) throws IOException {
        assertThat(Requests.of(read(line.replace("~", START)))).containsExactly(request);
    }

    @Test
    void aLogMeansTheSameHoweverItWasSaved() throws IOException {
        for (byte[] saved : List.of(
                CLEAN.getBytes(UTF_8),
                gzip(CLEAN),
                ("\uFEFF" + CLEAN.replace("\n", "\r\n\r\n")).getBytes(UTF_8),
                CLEAN.strip().replace('\n', '\r').getBytes(UTF_8))) {
            Mix mix = read(saved);
            assertThat(Requests.of(mix)).containsExactly("GET /a?x=1", "POST /b");
            assertThat(mix.leftovers().lines()).isEmpty();
        }
        assertThatThrownBy(() -> read(CLEAN.getBytes(StandardCharsets.UTF_16)))
                .hasMessageContaining("not a log in UTF-8");
    }

    @Test
    void whatCannotBeReadIsCountedAndShown() throws IOException {
        Mix mix = read(CLEAN + START + "\"\\x16\\x03\" 400 0\n{\"level\":\"INFO\"}\n"
                + ("x".repeat(100_000) + "\n").repeat(5) + CLEAN);
        assertThat(mix.entries()).map(Entry::weight).containsExactly(2.0, 2.0);
        assertThat(mix.leftovers().lines())
                .hasSize(6)
                .contains("  line 4: {\"level\":\"INFO\"}")
                .first()
                .asString()
                .contains("cannot be read: 7");
        assertThat(read("start\n{\"method\":\"GET\",\"uri\":\"/a\"}")
                        .leftovers()
                        .lines())
                .anyMatch(line -> line.contains("does not record queries"));
        byte[] whole = gzip(CLEAN);
        assertThat(read(Arrays.copyOf(whole, whole.length - 4)).leftovers().lines())
                .singleElement()
                .asString()
                .contains("cut short after line 2");
    }

    @Test
    void aLongLogIsSampledEvenlyUnderNamesWithoutIds() throws IOException {
        Mix mix = read(IntStream.range(0, 40_000)
                .mapToObj(n -> START + "\"GET " + (n < 30_000 ? "/v1/items/" + n : "/gone?" + n) + " HTTP/1.1\" "
                        + (n < 30_000 ? 200 : 404) + " 1\n")
                .collect(Collectors.joining()));
        assertThat(mix.names()).containsExactly("GET /v1/items/{id}", "GET /gone");
        assertThat(mix.entries().stream()
                        .filter(entry -> entry.check().status().test(404))
                        .count())
                .isBetween(4_700L, 5_300L);
    }

    @Test
    void aMangledLineGivesASafeRequestOrIsCounted() {
        SplittableRandom random = new SplittableRandom(5);
        List<String> lines = List.of(
                START + "\"GET /a\\x41?b HTTP/1.1\" 200 5",
                "{\"method\":\"GET\",\"uri\":\"/a\",\"params\":{\"b\":[\"c\"]}}");
        int read = 0;
        for (int i = 0; i < 5_000; i++) {
            StringBuilder text = new StringBuilder(lines.get(i % 2));
            text.setCharAt(random.nextInt(text.length()), (char) random.nextInt(256));
            LogLine line = LogLine.parse(text.toString());
            if (line != null) {
                read++;
                assertThat(line.method() + " " + line.target()).matches("[A-Z]+ /[!-~]*");
            }
        }
        assertThat(read).isBetween(1, 4_999);
    }
}
