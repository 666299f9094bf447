package dev.fairing.standalone.runtime.uri;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.UriBuilder;
import jakarta.ws.rs.core.UriBuilderException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateUriBuilderTest {
    @Path("items")
    public static class Items {
        @Path("{id: \\d{1,3}}")
        public void one() {}

        @Path("a")
        public void twice() {}

        @Path("b")
        public void twice(int unused) {}
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "http://u:p@example.org:80/a;m=1/b%2F?q=a+b&r#f",
                "http://[::1]:80",
                "http://under_score?q",
                "file:///a",
                "mailto:a@example.org?subject=b",
                "urn:isbn:1",
                "../a:b",
                "//example.org",
                "/a?#"
            })
    void aUriPassesThroughUnchanged(String text) {
        assertThat(UriBuilder.fromUri(text).build()).hasToString(text);
        assertThat(UriBuilder.fromUri(URI.create(text)).build()).hasToString(text);
    }

    @Test
    void variablesTakeValuesInOrderOfFirstAppearance() {
        UriBuilder builder = UriBuilder.fromUri("{s}://{u}@{h}:{p}/{a}/{ b : [/?#]{2} }/{a}?q={b}#{f}");

        assertThat(builder.build("http", "me", "::1", 80, "x", "y", "z")).hasToString("http://me@[::1]:80/x/y/x?q=y#z");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.build("http"))
                .withMessageContaining("{u}");
    }

    @Test
    void literalsKeepTheirEscapesButValuesOnlyIfSaidToBeEncoded() {
        UriBuilder builder = UriBuilder.fromPath("a b%20%/{v}");

        assertThat(builder.build("%20/é")).hasToString("a%20b%20%25/%2520%2F%C3%A9");
        assertThat(builder.build(new Object[] {"c/d"}, false)).hasToString("a%20b%20%25/c/d");
        assertThat(builder.buildFromEncodedMap(Map.of("v", "%20/%2"))).hasToString("a%20b%20%25/%20/%252");
    }

    @Test
    void pathsAreJoinedByOneSlash() {
        assertThat(UriBuilder.fromUri("http://h")
                        .path("a/")
                        .path("/b")
                        .path("")
                        .path("c")
                        .segment("d/e", "f")
                        .build())
                .hasToString("http://h/a/b/c/d%2Fe/f");
    }

    @Test
    void matrixParametersBelongToTheLastSegment() {
        UriBuilder builder = UriBuilder.fromPath("a;m=1/{b: [;/]};m=2;n").replaceMatrixParam("m", "x;y", 4);

        assertThat(builder.build("b")).hasToString("a;m=1/b;n;m=x%3By;m=4");
        assertThat(builder.replaceMatrix(null).path("c").matrixParam("o", 5).build("b"))
                .hasToString("a;m=1/b/c;o=5");
    }

    @Test
    void aQueryParameterIsReplacedHoweverItWasSpelled() {
        UriBuilder builder = UriBuilder.fromUri("/?a%20b=1&c&a+b=2").replaceQueryParam("a b", "x y&z");

        assertThat(builder.build()).hasToString("/?c&a+b=x+y%26z");
        assertThat(builder.replaceQueryParam("c")
                        .replaceQueryParam("a b", (Object[]) null)
                        .build())
                .hasToString("/");
    }

    @Test
    void aResolvedValueIsNotItselfATemplateAndAClonePartsWays() {
        UriBuilder builder = UriBuilder.fromPath("{a}/{b: .+}");

        assertThat(builder.clone().resolveTemplate("a", "{b}").toTemplate()).isEqualTo("%7Bb%7D/{b: .+}");
        assertThat(builder.toTemplate()).isEqualTo("{a}/{b: .+}");
    }

    @Test
    void anotherUriReplacesOnlyTheComponentsThatItHas() {
        UriBuilder builder = UriBuilder.fromUri("http://h:1/a?q#f");

        assertThat(builder.uri("//g/b").build()).hasToString("http://g:1/b?q#f");
        assertThat(builder.schemeSpecificPart("//k/c").build()).hasToString("http://k/c?q#f");
        assertThat(builder.uri("mailto:a@b").build()).hasToString("mailto:a@b#f");
    }

    @Test
    void pathsComeFromAnnotations() {
        assertThat(UriBuilder.fromResource(Items.class).path(Items.class, "one").build(7))
                .hasToString("items/7");
        assertThatIllegalArgumentException().isThrownBy(() -> UriBuilder.fromMethod(Items.class, "twice"));
        assertThatIllegalArgumentException().isThrownBy(() -> UriBuilder.fromResource(String.class));
    }

    @ParameterizedTest
    @ValueSource(strings = {"://", "1a:b", "/{", "/{}", "/{a b}", "/{a: {}", "http://[::1"})
    void aMalformedTemplateIsRefused(String template) {
        assertThatIllegalArgumentException().isThrownBy(() -> UriBuilder.fromUri(template));
    }

    @Test
    void partsThatMakeNoUriFailAtBuild() {
        assertThatThrownBy(() -> UriBuilder.newInstance().port(80).build()).isInstanceOf(UriBuilderException.class);
        assertThatThrownBy(() -> UriBuilder.fromUri("//h:{p}").build("x")).isInstanceOf(UriBuilderException.class);
        assertThatThrownBy(() -> UriBuilder.fromUri("{s}://h").build("a:b")).isInstanceOf(UriBuilderException.class);
    }

    @Test
    void noValueLeavesItsComponent() {
        Random random = new Random(3);
        int[] alphabet = "a2F %/?#@:;&=+[]{}\\\né😀".codePoints().toArray();
        for (int i = 0; i < 2000; i++) {
            StringBuilder drawn = new StringBuilder();
            random.ints(1 + random.nextInt(8), 0, alphabet.length).forEach(c -> drawn.appendCodePoint(alphabet[c]));
            String value = drawn.toString();
            URI uri = UriBuilder.fromUri("http://{v}@h/{v}?q={v}#{v}").build(value);

            assertThat(uri.getHost()).isEqualTo("h");
            assertThat(uri.getUserInfo()).isEqualTo(value);
            assertThat(uri.getPath()).isEqualTo("/" + value);
            assertThat(uri.getRawPath().substring(1)).doesNotContain("/", ";");
            assertThat(uri.getRawQuery()).doesNotContain("&");
            assertThat(URLDecoder.decode(uri.getRawQuery(), StandardCharsets.UTF_8))
                    .isEqualTo("q=" + value);
            assertThat(uri.getFragment()).isEqualTo(value);
            assertThat(UriBuilder.fromPath("{v}").build(value).getPath()).isEqualTo(value);
        }
    }
}
