package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.yamlWith;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.testkit.RawClient;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.UriInfo;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that are spelt oddly or wrongly get from the connector what they get from Jetty. */
@Tag("thorough")
class RawRequestsTest extends ServiceTest {
    private static final int CASES = Integer.getInteger("rawRequests", 2000);
    private static final String JOSE = new String("José".getBytes(UTF_8), ISO_8859_1);

    private static final List<String> METHODS =
            List.of("GET", "POST", "POST", "PUT", "get", "OPTIONS", "CONNECT", "PURGE", "G@T", "");
    private static final List<String> TARGETS = List.of(
            "/echo/a?name=b",
            "/echo/a?name=" + JOSE,
            "/echo/" + JOSE,
            "/echo/a?name=Jos\351",
            "/echo/Jos\351",
            "/echo/a#part",
            "/echo/a?b#part",
            "/echo/a?name=%zz",
            "/echo/%",
            "/echo/a|b?c=[1]&d={\"e\"}",
            "/echo/a\\b",
            "/echo/../echo/a",
            "//echo/a",
            "/echo/a b",
            "/echo/a?",
            "http://test/echo/a",
            "http://other/echo/a",
            "HTTP://test:80/echo/a",
            "http://user@test/echo/a",
            "ftp://test/echo/a",
            "http://test",
            "*",
            "test:80",
            "echo/a",
            "?a",
            "/echo/a?" + "q".repeat(9000));
    private static final List<String> VERSIONS =
            List.of("HTTP/1.1", "HTTP/1.0", "HTTP/1.0", "HTTP/1.2", "HTTP/2.0", "http/1.1", "HTTP/01.1", "HTTP/1.1 ");
    private static final List<String> HOSTS = List.of(
            "Host: test",
            "Host:test:8080",
            "host: TEST",
            "Host: ",
            "Host: [::1]:80",
            "Host: [::1",
            "Host: test:",
            "Host: test:x",
            "Host: test:99999",
            "Host: a b",
            "Host: a_b",
            "Host: a@b",
            "Host: " + JOSE,
            "Host: test\r\nHost: test",
            "X-Host: none");
    private static final List<String> HEADERS = List.of(
            "X-Name: " + JOSE,
            "X-Name: Jos\351",
            "x-name:\ta \t b \t",
            "X-Name:",
            "X-Name: a\r\n b",
            "X-Name : a",
            "X Name: a",
            "X-Name",
            ": a",
            JOSE + ": a",
            "X-Name: a\0b",
            "X-Name: a\177b",
            "X-Name: a\rb",
            "X-Name: a\240",
            "Cookie: a=" + JOSE + "; b=\"c d\"",
            "Cookie: a=b;;=c; d",
            "Connection: close",
            "Connection: keep-alive",
            "Connection: X-Name, close",
            "Expect: nothing",
            "Upgrade: h2c",
            "Upgrade: websocket",
            "Content-Type: text/plain; charset=utf-8",
            "Content-Type: text/plain; charset=none",
            "Content-Type: ;",
            "Accept: text/*;q=x",
            "TE: trailers",
            "accept-language: de",
            "cookie: a=b",
            "user-agent: Test",
            "X-Long: " + "h".repeat(9000),
            "X: 1\r\n".repeat(300) + "X: 2");
    private static final List<String> BODIES = List.of(
            "\r\n",
            "Content-Length: 3\r\n\r\nabc",
            "Content-Length: 0\r\n\r\n",
            "Content-Length: 003\r\n\r\nabc",
            "Content-Length: +3\r\n\r\nabc",
            "Content-Length: -1\r\n\r\n",
            "Content-Length: 3, 3\r\n\r\nabc",
            "Content-Length: 3\r\nContent-Length: 3\r\n\r\nabc",
            "Content-Length: 3\r\nContent-Length: 4\r\n\r\nabcd",
            "Content-Length:\r\n\r\n",
            "Content-Length: 99999999999999999999\r\n\r\n",
            "Transfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n0\r\n\r\n",
            "Transfer-Encoding: chunked\r\n\r\n3;a=b\r\nabc\r\n0\r\nX-Sum: 1\r\n\r\n",
            "Transfer-Encoding: chunked\r\nContent-Length: 3\r\n\r\n3\r\nabc\r\n0\r\n\r\n",
            "Transfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n",
            "Transfer-Encoding: chunked, gzip\r\n\r\n0\r\n\r\n",
            "Transfer-Encoding: identity\r\n\r\n",
            "Transfer-Encoding: chunked\r\n\r\nz\r\n");

    @Path("/echo/{rest}")
    @Produces(MediaType.TEXT_PLAIN)
    public static class Echo {
        @GET
        public String get(@Context UriInfo uri, @Context HttpHeaders headers) {
            return post(uri, headers, "");
        }

        @POST
        public String post(@Context UriInfo uri, @Context HttpHeaders headers, String body) {
            return List.of(
                            uri.getRequestUri(),
                            uri.getPathParameters(),
                            uri.getQueryParameters(),
                            new TreeMap<>(headers.getRequestHeaders()),
                            headers.getCookies(),
                            body)
                    .toString();
        }
    }

    private RunningService startEcho(Way way, String compliance) {
        return start(
                way,
                yamlWith("connector", "httpCompliance: " + compliance),
                environment -> environment.jersey().register(new Echo()));
    }

    @Test
    void rawUtf8BareLineFeedsAndFoldedHeadersAreReadAsJettyReadsThem() {
        RunningService service = startEcho(Way.CONNECTOR, "RFC7230");

        assertThat(service.get("/echo/a?name=" + JOSE).text()).contains("{name=[José]}");
        assertThat(replyTo("GET /text HTTP/1.0\n\n", service)).isEqualTo("200 xx");
        assertThat(service.get("/text", "X-Name: a\r\n b").status()).isEqualTo(400);
    }

    @ParameterizedTest
    @ValueSource(strings = {"RFC7230", "STRICT", "LEGACY"})
    void seededRandomRequestsGetTheSameReplies(String compliance) {
        RunningService stock = startEcho(Way.STOCK, compliance);
        RunningService connector = startEcho(Way.CONNECTOR, compliance);
        Random random = new Random(compliance.hashCode());
        List<String> differences = new ArrayList<>();
        Set<String> statuses = new TreeSet<>();
        for (int i = 0; i < CASES; i++) {
            String request = randomRequest(random);
            String expected = replyTo(request, stock);
            String actual = replyTo(request, connector);
            statuses.add(expected.substring(0, 3));
            if (!actual.equals(expected)) {
                differences.add(brief(request) + "\n  stock:     " + brief(expected) + "\n  connector: " + brief(actual)
                        + "\n");
            }
        }
        assertThat(String.join("", differences)).isEmpty();
        assertThat(statuses).contains("200", "400", "404", "405", "414", "431");
    }

    /** Most parts are the usual one, so that each oddity also comes alone. */
    private static String randomRequest(Random random) {
        StringBuilder head = new StringBuilder(random.nextInt(20) == 0 ? "\r\n" : "");
        head.append(random.nextBoolean() ? "POST" : pick(random, METHODS))
                .append(' ')
                .append(pick(random, TARGETS))
                .append(' ')
                .append(pick(random, VERSIONS))
                .append("\r\n");
        head.append(pick(random, HOSTS)).append("\r\n");
        while (random.nextInt(5) < 2) {
            head.append(HEADERS.get(random.nextInt(HEADERS.size()))).append("\r\n");
        }
        if (random.nextInt(4) == 0) {
            String odd = " \t\r\n\0:;,%\"\200\377";
            char any = random.nextBoolean() ? odd.charAt(random.nextInt(odd.length())) : (char) random.nextInt(256);
            int at = random.nextInt(head.length());
            head.replace(at, at + random.nextInt(2), String.valueOf(any));
        }
        return (random.nextInt(20) == 0 ? head.toString().replace("\r\n", "\n") : head.toString())
                + pick(random, BODIES);
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(4) == 0 ? random.nextInt(choices.size()) : 0);
    }

    private static String replyTo(String request, RunningService service) {
        try (RawClient client = new RawClient(service.port())) {
            return client.send(request)
                    .shutdownOutput()
                    .read()
                    .summary()
                    .replace(":" + service.port(), ":PORT")
                    .replaceAll("ID [0-9a-f]{16}", "ID");
        } catch (UncheckedIOException | IndexOutOfBoundsException | NumberFormatException noReply) {
            // Its cause is not compared, but explains a difference.
            System.out.println("No reply to " + brief(request) + ": " + noReply);
            return "no HTTP/1 reply";
        }
    }

    private static String brief(String text) {
        return text.replaceAll("(?s)(.{1,6}?)\\1{20,}+", "$1...")
                .chars()
                .mapToObj(c -> c >= ' ' && c < 127 ? Character.toString(c) : "\\" + Integer.toOctalString(c))
                .limit(300)
                .collect(Collectors.joining());
    }
}
