package dev.fairing.load.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.load.address.Url;
import dev.fairing.load.run.LoadException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MixFileTest {
    private static final Url BASE = Url.parse("http://localhost/api?key=1");
    private static final String CLEAN = """
            - path: /items?page=2
              weight: 3
              headers:
                Accept: text/html
            - path: städte
              body: {name: Köln}
            - method: PUT
              bodyFile: body.bin
            - path: /never
              weight: 0
            """;

    @TempDir
    Path folder;

    private List<Request> read(String text) throws IOException {
        Files.writeString(folder.resolve("body.bin"), "a\r\nb");
        return MixFile.read(Files.writeString(folder.resolve("mix.yml"), text), BASE);
    }

    static Stream<String> spellings() {
        return Stream.of(
                CLEAN,
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                "\n# A comment\n\n" + CLEAN.replace("\n", "  \n\n"),
                CLEAN.replace("path", "Path")
                        .replace("bodyFile", "BODYFILE")
                        .replace("PUT", "put")
                        .replace(": 3", ": '3'"));
    }

    @ParameterizedTest
    @org.junit.jupiter.params.provider.MethodSource("spellings")
    void aFileMeansTheSameHoweverItWasSaved(String text) throws IOException {
        assertThat(read(text))
                .map(request -> request.weight() + " " + request.method() + " " + request.target() + " "
                        + request.headers() + " " + new String(request.body(), UTF_8))
                .containsExactly(
                        "3.0 GET /items?page=2 [Accept=text/html] ",
                        "1.0 POST /api/st%C3%A4dte [Content-Type=application/json] {\"name\":\"Köln\"}",
                        "1.0 PUT /api?key=1 [] a\r\nb");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                     | must be a list
            - /items                               | request 1: It must have keys
            - {}~- wieght: 2                       | request 2: There is no key 'wieght'
            - weight: -1                           | Its weight is -1
            - weight: 1,5                          | Its weight is "1,5"
            - weight: 0                            | no request with a weight above 0
            - {path: /a, Path: /b}                 | given twice
            - {body: a, bodyFile: b}               | both body and bodyFile
            - bodyFile: absent.json                | no such file
            - headers: {X-Version: 1.10}           | Put it in quotes
            - path: /a b                           | Percent-encode
            - path: http://other.invalid/          | a whole URL
            - path: /a~ weight: 2                  | line
            - path: /a~---~- path: /b              | not a YAML list
            """)
    void aMistakeIsNamed(String text, String message) {
        assertThatThrownBy(() -> read(text.replace('~', '\n')))
                .isInstanceOf(LoadException.class)
                .hasMessageContaining("mix.yml")
                .hasMessageContaining(message);
    }

    @Test
    void aMangledFileGivesRequestsOrAMessage() throws IOException {
        SplittableRandom random = new SplittableRandom(7);
        String marks = " \n\t:-{}[]&*!|>'\"%#\0é";
        int refused = 0;
        for (int i = 0; i < 1_000; i++) {
            StringBuilder text = new StringBuilder(CLEAN);
            for (int change = 0; change < 2; change++) {
                text.setCharAt(random.nextInt(text.length()), marks.charAt(random.nextInt(marks.length())));
            }
            try {
                assertThat(new Mix(read(text.toString()), BASE).draw()).isNotNull();
            } catch (LoadException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1, 999);
    }

    @Test
    void requestsAreDrawnByWeight() throws IOException {
        Mix mix = new Mix(read("[{method: HEAD, weight: 1}, {weight: 3}]"), BASE);
        assertThat(Stream.generate(mix::draw)
                        .limit(100_000)
                        .filter(request -> request.isHead)
                        .count())
                .isBetween(24_000L, 26_000L);
    }

    @Test
    void aHeaderCannotForgeAnother() {
        assertThatThrownBy(() -> new Mix(read("- headers: {X: \"a\\r\\nY: b\"}"), BASE))
                .isInstanceOf(LoadException.class);
    }
}
