package dev.fairing.standalone.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.URLEncoder;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PercentTest {
    @Test
    void decodingUndoesTheJdksFormEncoding() {
        Random random = new Random(3);
        for (int i = 0; i < 5000; i++) {
            String text = random.ints(random.nextInt(8), 0, random.nextBoolean() ? 128 : 0xD7FF)
                    .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                    .toString();
            assertThat(Percent.decode(URLEncoder.encode(text, UTF_8), true, UTF_8))
                    .isEqualTo(text);
        }
    }

    @Test
    void aNormalPathIsALegalUriWithoutDotSegmentsAndIsItsOwnNormalForm() {
        Random random = new Random(4);
        String[] parts = {
            "/", "/", ".", "..", "%2e", "%2E", "%2f", "%25", "%41", "a", " ", "\u00e9", "|", "%", "%z", ";"
        };
        int accepted = 0;
        for (int i = 0; i < 20_000; i++) {
            String path = "/"
                    + random.ints(random.nextInt(7), 0, parts.length)
                            .mapToObj(p -> parts[p])
                            .collect(Collectors.joining());
            String normal;
            try {
                normal = Percent.normalizePath(path);
            } catch (IllegalArgumentException refused) {
                assertThat(path).containsAnyOf("%", "..");
                continue;
            }
            accepted++;
            assertThat(URI.create("http://h" + normal).getRawPath()).isEqualTo(normal);
            assertThat(normal.split("/", -1)).doesNotContain(".", "..");
            assertThat(Percent.normalizePath(normal)).isEqualTo(normal);
        }
        assertThat(accepted).isGreaterThan(10_000);
    }

    @ParameterizedTest
    @CsvSource({"/a/./b/../c,/a/c", "/%7euser/%2fx,/~user/%2Fx", "/a/%2e%2e/b,/b", "/a/..,/", "/a//b/.,/a//b/"})
    void spellingsOfOnePathBecomeOne(String spelling, String normal) {
        assertThat(Percent.normalizePath(spelling)).isEqualTo(normal);
    }
}
