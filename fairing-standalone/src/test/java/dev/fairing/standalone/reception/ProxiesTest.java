package dev.fairing.standalone.reception;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.netty.accesslog.AccessLogOptions;
import dev.fairing.shaded.io.netty.util.NetUtil;
import dev.fairing.standalone.ClientAddress;
import dev.fairing.standalone.ServerTest;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxiesTest extends ServerTest {
    private static final String PROXY_HEADER = "PROXY TCP4 203.0.113.9 10.0.0.1 5000 80\r\n";

    private final ByteArrayOutputStream log = new ByteArrayOutputStream();

    @Path("/")
    public static class Where {
        @Context
        ClientAddress ofField;

        @GET
        public Response where(@Context UriInfo uri, @Context SecurityContext security, @Context ClientAddress client) {
            return Response.created(URI.create("new"))
                    .header("Client", client.get().getHostAddress())
                    .header("Client-Again", ofField.get().getHostAddress())
                    .entity(uri.getBaseUri() + " " + security.isSecure())
                    .build();
        }
    }

    private void start() {
        builder.accessLog(
                AccessLogOptions.toSink(lines -> Channels.newChannel(log).write(lines))
                        .pattern("%h"));
        serve(new Where());
    }

    /** The base URI and the client's address. */
    private String seen(String start, String headers) {
        try (RawClient client = new RawClient(server.port())) {
            RawReply reply = client.send(start + "GET / HTTP/1.1\r\nHost: inner:8080\r\n" + headers.replace("~", "\r\n")
                            + "\r\n\r\n")
                    .read();
            String base = reply.text().replaceFirst(" .*", "");
            assertThat(reply.header("Location")).isEqualTo(base + "new");
            assertThat(reply.text()).endsWith(" " + base.startsWith("https"));
            await().pollInterval(Duration.ofMillis(10)).until(() -> log.size() > 0);
            assertThat(List.of(reply.header("Client"), reply.header("Client-Again")))
                    .containsOnly(NetUtil.createInetAddressFromIpAddressString(
                                    log.toString(UTF_8).strip())
                            .getHostAddress());
            return base + " " + log.toString(UTF_8).strip();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''         | X-Forwarded-Proto: https~X-Forwarded-For: 1.1.1.1                     | http://inner:8080/ 127.0.0.1
            10.0.0.0/8 | X-Forwarded-Proto: https~X-Forwarded-For: 1.1.1.1                     | http://inner:8080/ 127.0.0.1
            127.0.0.1  | X-Forwarded-Proto: HTTPS~X-Forwarded-For: 1.1.1.1                     | https://inner:8080/ 1.1.1.1
            0.0.0.0/1  | X-Forwarded-For: 200.6.6.6, 200.1.1.1:99~X-Forwarded-For: 10.0.0.2    | http://inner:8080/ 200.1.1.1
            127.0.0.1  | X-Forwarded-For: [2001:db8::1]:99~X-Forwarded-Proto: https, http      | http://inner:8080/ 2001:db8::1
            0.0.0.0/1  | X-Forwarded-For: 200.1.1.1, 10.0.0.2~X-Forwarded-Proto: https,http    | https://inner:8080/ 200.1.1.1
            0.0.0.0/1  | X-Forwarded-For: 200.1.1.1, 10.0.0.2~X-Forwarded-Proto: https         | https://inner:8080/ 200.1.1.1
            0.0.0.0/1  | X-Forwarded-For: 200.1.1.1, 10.0.0.2~X-Forwarded-Proto: https,http,http | http://inner:8080/ 200.1.1.1
            127.0.0.1  | X-Forwarded-For: 1.1.1.1, "a b"~X-Forwarded-Proto: javascript         | http://inner:8080/ 127.0.0.1
            127.0.0.1  | X-Forwarded-Host: evil~X-Forwarded-Port: 1~Forwarded: for=1.1.1.1     | http://inner:8080/ 127.0.0.1
            """)
    void onlyATrustedProxyIsBelieved(String trusted, String headers, String expected) {
        if (!trusted.isEmpty()) {
            builder.trustedProxies(trusted);
        }
        start();
        assertThat(seen("", headers)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x-forwarded-host X-Forwarded-Port X-Forwarded-Proto | X-Forwarded-Host: shop:1~X-Forwarded-Port: 443~X-Forwarded-Proto: https | https://shop/ 127.0.0.1
            X-Forwarded-Port | X-Forwarded-Port: 81~X-Forwarded-For: 1.1.1.1                            | http://inner:81/ 127.0.0.1
            X-Forwarded-For X-Forwarded-Host X-Forwarded-Port | X-Forwarded-For: 1.1.1.1,127.0.0.1~X-Forwarded-Host: evil,shop,proxy~X-Forwarded-Port: 81,82 | http://shop:81/ 1.1.1.1
            X-Forwarded-Host | X-Forwarded-Host: evil/path@                                             | http://inner:8080/ 127.0.0.1
            Forwarded        | Forwarded: for="6.6.6.6;host=evil, For="[::2]:9";proto=https;host=shop   | https://shop/ ::2
            Forwarded        | Forwarded: for=1.1.1.1;proto=https, for=127.0.0.1;proto=http             | https://inner:8080/ 1.1.1.1
            """)
    void onlyTheNamedHeadersAreRead(String names, String headers, String expected) {
        builder.trustedProxies("127.0.0.1").forwardedHeaders(names.split(" ", -1));
        start();
        assertThat(seen("", headers)).isEqualTo(expected);
    }

    @Test
    void aProxyHeaderNamesTheClientWhoseOwnHeadersAreNotBelieved() {
        builder.trustedProxies("127.0.0.0/8").proxyProtocol(true);
        start();
        assertThat(seen(PROXY_HEADER, "X-Forwarded-For: 6.6.6.6~X-Forwarded-Proto: https"))
                .isEqualTo("http://inner:8080/ 203.0.113.9");
    }

    @Test
    void aProxyHeaderFromAnyoneElseIsRefused() {
        assertThatThrownBy(builder.proxyProtocol(true)::start).hasMessageContaining("need trustedProxies");
        builder.trustedProxies("10.0.0.0/8", "::1");
        start();
        try (RawClient client = new RawClient(server.port())) {
            assertThat(client.send(PROXY_HEADER + RawClient.request("GET /", null))
                            .read()
                            .status())
                    .isEqualTo(400);
        }
    }

    @Test
    void aRangeHoldsExactlyTheAddressesThatShareItsBits() throws IOException {
        SplittableRandom random = new SplittableRandom(9);
        for (int i = 0; i < 2_000; i++) {
            byte[] address = new byte[random.nextBoolean() ? 4 : 16];
            random.nextBytes(address);
            int bits = random.nextInt(8 * address.length + 1);
            Networks range = new Networks(InetAddress.getByAddress(address).getHostAddress() + "/" + bits);
            int flipped = random.nextInt(8 * address.length);
            address[flipped / 8] = (byte) (address[flipped / 8] ^ (0x80 >> (flipped % 8)));
            assertThat(range.contains(InetAddress.getByAddress(address))).isEqualTo(flipped >= bits);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"X-Forwarded-For", "Forwarded"})
    void whateverAClientPutsFirstTheProxysWordCounts(String header) {
        builder.trustedProxies("127.0.0.1").forwardedHeaders(header);
        start();
        SplittableRandom random = new SplittableRandom(2);
        List<String> pieces =
                List.of("\"", ",", ";", "=", "for=", "host=x", "127.0.0.1", "[", "]", ":", "\\", " ", "%");
        for (int i = 0; i < 50; i++) {
            log.reset();
            String invented =
                    random.ints(6, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining());
            assertThat(seen(
                            "",
                            header + ": " + invented + ", " + (header.equals("Forwarded") ? "for=" : "") + "1.1.1.1"))
                    .isEqualTo("http://inner:8080/ 1.1.1.1");
        }
    }
}
