package dev.fairing.requests.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.fairing.requests.Entry;
import dev.fairing.requests.Mix;
import dev.fairing.requests.Requests;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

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
                CLEAN.getBytes(StandardCharsets.UTF_16),
                ("\uFEFF" + CLEAN.replace("\n", "\r\n")).getBytes(StandardCharsets.UTF_16LE),
                CLEAN.replace("ada", "zoë").getBytes(StandardCharsets.ISO_8859_1),
                ("\uFEFF" + CLEAN.replace("\n", "\r\n\r\n")).getBytes(UTF_8),
                CLEAN.strip().replace('\n', '\r').getBytes(UTF_8))) {
            Mix mix = read(saved);
            assertThat(Requests.of(mix)).containsExactly("GET /a?x=1", "POST /b");
            assertThat(mix.leftovers().lines()).isEmpty();
        }
        assertThatThrownBy(() -> read(CLEAN.getBytes(StandardCharsets.UTF_16LE)))
                .hasMessageContaining("not a log in UTF-8");
    }

    @Test
    void whatCannotBeReadIsCountedAndShown() throws IOException {
        Mix mix = read(CLEAN + START + "\"\\x16\\x03\" 400 0\n{\"level\":\"INFO\"}\n"
                + ("x".repeat(100_000) + "\n").repeat(5) + CLEAN);
        assertThat(mix.entries()).map(Entry::weight).containsExactly(2.0, 2.0);
        assertThat(mix.leftovers().lines())
                .hasSize(6)
                .contains("  line 4")
                .first()
                .asString()
                .contains("cannot be read: 7");
        assertThat(read("start\n{\"method\":\"GET\",\"uri\":\"/a\"}")
                        .leftovers()
                        .lines())
                .anyMatch(line -> line.contains("add pathQuery"));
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
                "{\"method\":\"GET\",\"uri\":\"/a\",\"params\":{\"b\":[\"c\"]}}",
                "t stdout F {\"log\":\"1.5 200 0 \\\"GET http://h/a HTTP/1.1\\\"\"}",
                "method=GET path=\"/a?b\" status=200");
        int read = 0;
        for (int i = 0; i < 5_000; i++) {
            StringBuilder text = new StringBuilder(lines.get(i % 4));
            text.setCharAt(random.nextInt(text.length()), (char) random.nextInt(256));
            LogLine line = new LineReader().parse(text.toString());
            if (line != null) {
                read++;
                assertThat(line.method() + " " + line.target()).matches("[A-Z]+ /[!-~]*");
            }
        }
        assertThat(read).isBetween(1, 4_999);
    }

    /** Each is a line for GET /a?x=1 that was answered with 404. */
    static Stream<String> linesOfOtherMakers() {
        String json = "{`method`:`GET`,`uri`:`/a`,`params`:{`x`:[`1`]},`status`:404,`headers`:{`Referer`:`/no`}}"
                .replace('`', '"');
        String common = START + "\"GET /a?x=1 HTTP/1.1\" 404 5";
        UnaryOperator<String> docker = line -> JsonNodeFactory.instance
                .objectNode()
                .put("log", line + "\n")
                .put("stream", "stdout")
                .toString();
        Stream<String> wrapped = Stream.of(json, common)
                .flatMap(line -> Stream.of(
                        "shop-1  | " + line,
                        "\u001b[36mshop-1  |\u001b[0m " + line,
                        "2026-12-29T10:00:00.123456789Z stdout F " + line,
                        "[pod/shop-7d9/shop] " + line,
                        "Dec 29 10:00:00 host shop[412]: " + line,
                        docker.apply(line),
                        JsonNodeFactory.instance
                                .objectNode()
                                .put("message", docker.apply(line))
                                .put("path", "/var/log/a.log")
                                .toString()));
        return Stream.concat(wrapped, """
   https 2026-12-29T10:00:00.1Z app/lb/50dc 10.0.0.1:2817 10.0.0.2:80 0.000 0.001 0.000 404 200 134 366 `GET https://shop.invalid:443/a?x=1 HTTP/1.1` `curl/8` - -
   Dec 29 10:00:00 lb haproxy[143]: 10.0.1.2:333 [29/Dec/2026:10:00:00.655] in app/s1 10/0/30/69/109 404 275 - - ---- 1/1/1/1/0 0/0 {shop} {} `GET /a?x=1 HTTP/1.1`
   [2026-12-29T10:00:00.310Z] `GET /a?x=1 HTTP/2` 404 - 154 0 226 100 `10.0.35.28` `curl` `id` `shop` `tcp://10.0.2.1:80`
   {`remote_addr`:`10.0.0.1`,`request`:`GET /a?x=1 HTTP/1.1`,`upstream_status`:`200`,`status`:`404`,`http_referer`:`/no`}
   {`request_method`:`GET`,`http_referer`:`https://r/no`,`uri`:`/a`,`args`:`x=1`,`status`:404}
   {`request_method`:`GET`,`uri`:`/a`,`request_uri`:`/a?x=1`,`bytes`:200,`status`:404}
   {`verb`:`GET`,`endpoint`:`/a?x=1`,`response_code`:404}
   {`request`:{`method`:`GET`,`host`:`shop`,`uri`:`/a?x=1`,`headers`:{`Referer`:[`/no`]}},`size`:200,`status`:404}
   {`RequestMethod`:`GET`,`RequestPath`:`/a?x=1`,`OriginStatus`:200,`DownstreamStatus`:404}
   {`httpRequest`:{`requestMethod`:`GET`,`requestUrl`:`https://shop.invalid/a?x=1`,`status`:404},`logName`:`projects/p/logs/requests`}
   {`log`:{`level`:`info`},`http`:{`request`:{`method`:`get`},`response`:{`status_code`:404}},`url`:{`path`:`/a`,`query`:`x=1`}}
   2026-12-29T10:00:00+00:00 heroku[router]: at=info method=GET path=`/a?x=1` host=shop.invalid service=18ms status=404 bytes=200
   """.replace('`', '"').lines());
    }

    @ParameterizedTest
    @MethodSource("linesOfOtherMakers")
    void aLineOfAnyMakerGivesItsRequestAndStatus(String line) throws IOException {
        Mix mix = read(line);

        assertThat(Requests.of(mix)).containsExactly("GET /a?x=1");
        assertThat(mix.entries().get(0).check().logged()).isEqualTo(404);
        assertThat(mix.leftovers().lines()).isEmpty();
    }

    @Test
    void columnsAndAnExportedArrayAreRead() throws IOException {
        assertThat(
                        Requests.of(
                                read(
                                        "#Version: 1.0\n#Fields: date sc-bytes cs-method cs-uri-stem sc-status cs(Referer) cs-uri-query\n2026-12-29\t392\tGET\t/a\t200\t/no\tx=1\n2026-12-29\t392\tGET\t/b\t200\t-\t-\n")))
                .containsExactly("GET /a?x=1", "GET /b");
        assertThat(
                        Requests.of(
                                read(
                                        "[\n  {\n    \"httpRequest\": {\"requestMethod\": \"GET\", \"requestUrl\": \"https://h/a\", \"status\": 200}\n  }\n]")))
                .containsExactly("GET /a");
    }

    @Test
    void anApplicationsOwnLineIsNoRequestEvenIfItQuotesOne() throws IOException {
        Mix mix = read(
                CLEAN
                        + "ERROR Could not handle DELETE /a/1 HTTP/1.1 in time\n    DELETE  /a/{id} (shop.Items)\n{\"level\":\"INFO\",\"message\":\"DELETE\",\"dir\":\"/srv\"}\n");

        assertThat(Requests.of(mix)).containsExactly("GET /a?x=1", "POST /b");
        assertThat(mix.leftovers().doubt()).get().asString().startsWith("Most of");
    }

    @Test
    void aLogThatRecordsParametersGetsNoNoteAboutThem() throws IOException {
        assertThat(
                        read("{\"method\":\"GET\",\"uri\":\"/a\"}\n{\"method\":\"GET\",\"uri\":\"/a\",\"params\":{\"b\":[\"c\"]}}")
                                .leftovers()
                                .lines())
                .isEmpty();
    }

    @Test
    void whatAServerAppendsMeanwhileIsNotRead() throws IOException {
        Path file = Files.writeString(folder.resolve("live.log"), CLEAN.repeat(500));
        AtomicInteger read = new AtomicInteger();
        try (Writer server = Files.newBufferedWriter(file, StandardOpenOption.APPEND);
                PrintWriter appending = new PrintWriter(server, true)) {
            new AccessLog(file).read((entry, done) -> {
                appending.println(CLEAN);
                return read.incrementAndGet() < 5000;
            });
        }

        assertThat(read).hasValue(1000);
    }

    @Test
    void aHarFileGivesTheServicesRequestsWithTheirHeadersAndBodies() throws IOException {
        String har = """
   {"log": {"version": "1.2", "pages": [{"entries": []}], "entries": [
     {"request": {"method": "GET", "url": "https://cdn.invalid/a.js", "headers": [{"name": "Cookie", "value": "theirs"}]}, "response": {"status": 200}},
     {"request": {"method": "GET", "url": "https://cdn.invalid/b.js"}, "response": {"status": 200}},
     {"request": {"method": "GET", "url": "https://cdn.invalid/c.js"}, "response": {"status": 200}},
     {"request": {"method": "GET", "url": "data:image/png;base64,AA"}, "response": {"status": 200}},
     {"request": {"method": "POST", "url": "https://shop.invalid/orders?x=1#top",
        "headers": [{"name": ":path", "value": "/orders"}, {"name": "authorization", "value": "stale"}, {"name": "Content-Length", "value": "9"}, {"name": "X-Tenant", "value": "köln"}],
        "postData": {"mimeType": "application/json", "text": "{\\"n\\": 1.10}"}},
      "response": {"status": 201, "headers": [{"name": "content-type", "value": "application/json"}], "content": {"text": "{}"}}},
     {"request": {"method": "PUT", "url": "https://shop.invalid/form", "postData": {"mimeType": "application/x-www-form-urlencoded", "params": [{"name": "a", "value": "b c"}]}}},
     {"request": {"method": "POST", "url": "https://shop.invalid/upload", "bodySize": 900}}
   ]}}
   """;
        for (byte[] saved :
                List.of(har.getBytes(UTF_8), ("\uFEFF" + har.replace("\n", "\r\n")).getBytes(UTF_8), gzip(har))) {
            Mix mix = new AccessLog(Files.write(folder.resolve("session.har"), saved))
                    .without(List.of(Map.entry("Authorization", "fresh")))
                    .toMix(entry -> true);

            assertThat(Requests.of(mix))
                    .containsExactly(
                            "POST /orders?x=1 [X-Tenant=köln, Content-Type=application/json] {\"n\": 1.10}",
                            "PUT /form [Content-Type=application/x-www-form-urlencoded] a=b%20c");
            assertThat(String.join("\n", mix.leftovers().lines()))
                    .contains("https://shop.invalid", "left out: 4", "entry 7");
        }
        assertThatThrownBy(() -> read(har.substring(0, 300))).hasMessageContainingAll("line 3", "cut short");
    }
}
