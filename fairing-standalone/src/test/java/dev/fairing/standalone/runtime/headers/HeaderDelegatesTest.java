package dev.fairing.standalone.runtime.headers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fairing.standalone.message.HeaderValues;
import jakarta.ws.rs.core.CacheControl;
import jakarta.ws.rs.core.Cookie;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.Link;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.NewCookie;
import jakarta.ws.rs.ext.RuntimeDelegate;
import java.net.URI;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeaderDelegatesTest {
    private static final Instant SUNDAY = Instant.parse("1994-11-06T08:49:37Z");

    @Test
    void aMediaTypePrintsWithoutSpacesAndQuotesOnlyAtNeed() {
        assertThat(MediaType.valueOf(" text/plain ; Charset=\"UTF-8\";; ")).hasToString("text/plain;charset=UTF-8");
        assertThat(new MediaType("a", "b", Map.of("c", "d;e=\"f\\"))).hasToString("a/b;c=\"d;e=\\\"f\\\\\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "text", "text/", "/a", "a/b/c", "a/b;c", "a/b;c=", "a/b;c=\"d", "a/b,c/d", "a/b\r\n"})
    void aMalformedMediaTypeIsRefused(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MediaType.valueOf(text))
                .withMessageContaining("media type");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Sun, 06 Nov 1994 08:49:37 GMT",
                "Sunday, 06-Nov-94 08:49:37 GMT",
                "Sun Nov  6 08:49:37 1994",
                "Sun, 06-Nov-1994 08:49:37 GMT"
            })
    void eachFormOfDateIsRead(String text) {
        assertThat(parse(Date.class, text)).isEqualTo(Date.from(SUNDAY));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0",
                "Sun, 31 Nov 1994 08:49:37 GMT",
                "Sun, 06 Nov 1994 24:49:37 GMT",
                "Sun, 06 Nov 1994 08:49:37 CET"
            })
    void aMalformedDateIsRefused(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> parse(Date.class, text));
    }

    @Test
    void aSubclassPrintsAsItsSuperclassAndAStrangerByToString() {
        assertThat(HeaderValues.toText(Timestamp.from(SUNDAY))).isEqualTo("Sun, 06 Nov 1994 08:49:37 GMT");
        assertThat(HeaderValues.toText(new java.sql.Date(Long.MAX_VALUE))).isEqualTo("Fri, 31 Dec 9999 23:59:59 GMT");
        assertThat(HeaderValues.toText(42)).isEqualTo("42");
    }

    @Test
    void aSetCookieCarriesEveryAttribute() {
        String text =
                "id=\"a b\";Version=1;Comment=c;Domain=example.org;Path=/p;Max-Age=9;Secure;HttpOnly;SameSite=Lax;Expires=Sun, 06 Nov 1994 08:49:37 GMT";
        NewCookie cookie = parse(NewCookie.class, text + "; Partitioned");

        assertThat(cookie.getValue()).isEqualTo("a b");
        assertThat(cookie.getSameSite()).isEqualTo(NewCookie.SameSite.LAX);
        assertThat(HeaderValues.toText(cookie)).isEqualTo(text);
    }

    @Test
    void aCookieHeaderGivesItsFirstCookie() {
        assertThat(HeaderValues.toText(parse(Cookie.class, "$Version=\"1\"; a=b==; $Path=\"/p\"; c=d; $Path=/q")))
                .isEqualTo("$Version=1;a=b==;$Path=/p");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a;Domain=example.org", "\"a;Secure\"", "a\r\nX: y"})
    void noPartOfACookieCanAddAnAttributeOrAHeader(String text) {
        for (Cookie cookie : List.of(
                new NewCookie.Builder(text).build(),
                new NewCookie.Builder("a").value(text).build(),
                new NewCookie.Builder("a").path(text).build(),
                new NewCookie.Builder("a").domain(text).build(),
                new NewCookie.Builder("a").comment(text).build(),
                new Cookie.Builder("a").value(text).build())) {
            assertThatIllegalArgumentException().isThrownBy(() -> HeaderValues.toText(cookie));
        }
    }

    @Test
    void cacheDirectivesAreReadAndPrinted() {
        CacheControl control =
                parse(CacheControl.class, ",PUBLIC,no-cache=\"a,b\" , max-age=99999999999999999999,s-maxage=\"5\"");

        assertThat(control.getNoCacheFields()).containsExactly("a", "b");
        assertThat(HeaderValues.toText(control)).isEqualTo("no-cache=\"a, b\", max-age=2147483647, s-maxage=5, public");
        assertThatIllegalArgumentException().isThrownBy(() -> parse(CacheControl.class, "max-age=soon"));
    }

    @Test
    void aLanguageKeepsItsScriptAndRegion() {
        assertThat(HeaderValues.toText(parse(Locale.class, "zh-hant-tw"))).isEqualTo("zh-Hant-TW");
        assertThatIllegalArgumentException().isThrownBy(() -> parse(Locale.class, "en;q=1"));
    }

    @Test
    void aLinkIsResolvedAgainstItsBaseAndCanBeRelativized() {
        Link.Builder builder = Link.fromUri("items/{id}")
                .baseUri("http://example.org")
                .rel("a")
                .rel("b");

        assertThat(builder.build(7)).hasToString("<http://example.org/items/7>; rel=\"a b\"");
        assertThat(builder.buildRelativized(URI.create("http://example.org/items/"), 8)
                        .getUri())
                .hasToString("8");
        assertThat(Link.fromUri("?page=2")
                        .baseUri("http://example.org/items?page=1")
                        .build()
                        .getUri())
                .hasToString("http://example.org/items?page=2");
    }

    @Test
    void whateverIsPrintedIsReadBackTheSame() {
        Random random = new Random(1);
        for (int i = 0; i < 1000; i++) {
            String text = "x" + draw(random, "ab1 \t\"\\;,=<>/é").strip();
            text = random.nextBoolean() ? text : '"' + text + '"';
            CacheControl control = new CacheControl();
            control.getCacheExtension().put("e", text);

            assertRoundTrip(CacheControl.class, control);
            assertRoundTrip(MediaType.class, new MediaType("a", "b", Map.of("c", text, "d", "")));
            assertRoundTrip(EntityTag.class, new EntityTag(text, random.nextBoolean()));
            assertRoundTrip(
                    Link.class, Link.fromUri("/a;b,c").title(text).rel("up").build());
            String crumb = text.replace(';', ':');
            assertRoundTrip(
                    Cookie.class,
                    new Cookie.Builder("a").value(crumb).path(crumb).build());
            assertRoundTrip(
                    NewCookie.class,
                    new NewCookie.Builder("a").comment(crumb).value(crumb).build());
            assertRoundTrip(Date.class, Date.from(Instant.ofEpochSecond(random.nextInt())));
        }
    }

    @Test
    void anyTextParsesOrGivesIllegalArgumentException() {
        Random random = new Random(2);
        List<String> starts = List.of("", "a/b;", "<a>;", "<", "W/", "a=b;Max-Age=", "$Version=", "private=", "en-");
        for (int i = 0; i < 1000; i++) {
            String text = starts.get(random.nextInt(starts.size())) + draw(random, "a1 \"\\;,=<>/{}%:$-\né");
            for (Class<?> type : List.of(
                    MediaType.class,
                    Cookie.class,
                    NewCookie.class,
                    CacheControl.class,
                    EntityTag.class,
                    Link.class,
                    Date.class,
                    Locale.class,
                    URI.class)) {
                Throwable thrown = catchThrowable(() -> parse(type, text));
                if (thrown != null) {
                    assertThat(thrown).as("%s from %s", type, text).isInstanceOf(IllegalArgumentException.class);
                }
            }
        }
    }

    @Test
    void anErrorRepeatsOnlyTheStartOfLongTextAndNoLineBreak() {
        Throwable thrown = catchThrowable(() -> MediaType.valueOf("a\n" + "b".repeat(100_000)));

        assertThat(thrown.getMessage()).hasSizeLessThan(200).doesNotContain("\n");
    }

    private static <T> void assertRoundTrip(Class<T> type, T value) {
        assertThat(parse(type, HeaderValues.toText(value))).isEqualTo(value);
    }

    private static <T> T parse(Class<T> type, String text) {
        return RuntimeDelegate.getInstance().createHeaderDelegate(type).fromString(text);
    }

    private static String draw(Random random, String alphabet) {
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(9), 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
        return text.toString();
    }
}
