package dev.fairing.dropwizard.lanes;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.glassfish.jersey.uri.UriComponent;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainUrisTest {
    private static final List<String> PIECES =
            List.of("/", "a", "b.c", "..", ":", "@", "=", "&", "+", "~", "?", ";", "%2F", "%c3%B6", "*");

    @ParameterizedTest
    @ValueSource(strings = {"http://example.org", "https://a.b:8443", "http://127.0.0.1:443", "http://[::1]:8080"})
    void aRequestsUriIsTheOneThatItsWholeTextParsesTo(String origin) {
        Random random = new Random(8);
        URI base = requireNonNull(new PlainUris()
                .base(URI.create(origin).getScheme(), URI.create(origin).getRawAuthority(), "/api"));
        int compared = 0;
        for (int i = 0; i < 3000; i++) {
            String path = "/" + text(random);
            String query = text(random);
            if (PlainUris.isPlainPath(path) && PlainUris.isPlainQuery(query)) {
                URI whole = URI.create(origin
                        + path
                        + (query.isEmpty() ? "" : "?" + UriComponent.contextualEncode(query, UriComponent.Type.QUERY)));
                assertThat(parts(PlainUris.request(base, path, query))).isEqualTo(parts(whole));
                compared++;
            }
        }
        assertThat(compared).isGreaterThan(1000);
    }

    private static String text(Random random) {
        return random.ints(random.nextInt(5), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }

    private static List<Object> parts(URI uri) {
        return Arrays.asList(
                uri,
                uri.toString(),
                uri.getRawSchemeSpecificPart(),
                uri.getRawAuthority(),
                uri.getHost(),
                uri.getPort(),
                uri.getRawPath(),
                uri.getRawQuery());
    }
}
