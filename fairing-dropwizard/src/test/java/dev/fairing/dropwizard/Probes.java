package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.Probe.call;
import static dev.fairing.dropwizard.Probe.get;
import static dev.fairing.dropwizard.Probe.json;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** The requests of the differential test. */
final class Probes {
    private static final String FORM = "Content-Type: application/x-www-form-urlencoded";
    private static final String GZIP = "Accept-Encoding: gzip, br";
    private static final List<String> FAILURES = List.of(
            "runtime", "checked", "error", "gone", "entity", "redirect", "wrapped", "short", "silent", "broken");

    private Probes() {}

    static List<Probe> written() throws IOException {
        List<Probe> all = new ArrayList<>(List.of(
                get("/values/query"),
                get("/values/query?name=Ada&n=7&o=1&tag=a&tag=b+c&colour=dark-red"),
                get("/values/id?id=00000000-0000-0000-0000-000000000001"),
                get("/values/id"),
                get("/values/query?name=Adelaide"),
                get("/values/query?n=x"),
                get("/values/query?n=&o=&name="),
                get("/values/query?colour=green"),
                get("/values/id?id=7"),
                get("/values/query?name=%zz"),
                get("/values/query?name={a}|b"),
                get("/values/path/a;x=1/12.tar.gz;m=2"),
                get("/values/path/a/99999999999999999999.x"),
                get("/values/path/a%20b/1.x"),
                get("/values/path/a/1.x"),
                get("/values/bean?limit=3", "Tenant: acme"),
                get("/values/bean?limit=11"),
                get("/values/optionals/1?colour=", "N: 2", "Cookie: c="),
                get("/values/optionals/x"),
                get("/values/optionals/1;m=x"),
                get("/values/optionals/1", "N: x"),
                get("/values/optionals/1?colour=dark-red"),
                get("/values/optionals/1?colour=x"),
                get(
                        "/values/headers",
                        "x-many: 1",
                        "X-Many: 2, 3",
                        "cookie: c=v; d=w",
                        "content-type: TEXT/plain;charset=UTF-8",
                        "accept: text/*;q=0.5, */*"),
                call("POST /values/form", "city=K%C3%B6ln&n=2", FORM),
                call("POST /values/form", "n=x", FORM + "; charset=UTF-8"),
                call("POST /values/form?city=Query", "", FORM),
                json("POST /values/form", "{}"),
                get("/values/uri/a/b+c?x=1&y&z=a=b;c"),
                get("/values/uri/?"),
                get("/values/uri/%C3%A9;p=1/"),
                get("/values/result"),
                get("/values/result?text=t"),
                json("POST /bodies/order", "{\"customer\":\"Ada\",\"day\":\"2024-02-29\"}"),
                json("POST /bodies/order", "{\"customer\":\" \"}"),
                json("POST /bodies/order", ""),
                json("POST /bodies/order", "{"),
                json("POST /bodies/order", "{\"day\":1.5}"),
                call("POST /bodies/order", "x", "Content-Type: text/plain"),
                call("POST /bodies/order", "x", "Content-Type: ;"),
                call("POST /bodies/order", "{}"),
                json("POST /bodies/order", "{}", "Accept: text/html"),
                json("PUT /bodies/order", "{\"quantity\":0}"),
                json("PUT /bodies/order", "{\"quantity\":1}"),
                call("POST /bodies/echo", "b".repeat(200_000)),
                call("POST /bodies/echo", gzip("inflated"), "Content-Encoding: gzip"),
                call("POST /bodies/echo", "not gzip", "Content-Encoding: gzip"),
                call("POST /bodies/either", "é", "Content-Type: text/csv;charset=ISO-8859-1"),
                json("POST /bodies/either", "{\"a\":1}"),
                call("POST /bodies/either", "x", "Content-Type: image/png"),
                get("/json/view"),
                get("/json/bundled"),
                json("POST /json/view", "{\"name\":\"bob\",\"password\":\"set\"}"),
                json("POST /json/view", "{} trailing"),
                json("POST /json/twice", "{\"name\":\"bob\"}"),
                json("POST /json/twice", "{\"name\":\"bob\"}", "X-Buffer: yes"),
                get("/bodies/either"),
                get("/bodies/either", "Accept: text/*"),
                get("/bodies/untyped"),
                get("/bodies/untyped?text=true", "Accept: application/json"),
                get("/bodies/generic", "Accept: application/json"),
                get("/bodies/optional?text=t"),
                get("/bodies/optional"),
                get("/bodies/sized?n=300", "If-None-Match: \"v1\""),
                get("/bodies/sized?n=300", GZIP, "If-None-Match: \"v1--gzip\""),
                get("/bodies/sized?n=300", "If-Match: \"v0\""),
                get("/bodies/sized?n=300&type=image/png", GZIP),
                get("/bodies/sized?n=3&type=application/json;charset=UTF-8"),
                get("/bodies/sized?n=3&type=Text/X-Odd"),
                call("HEAD /bodies/head", null),
                call("HEAD /bodies/head?n=12", null),
                get("/bodies/head"),
                call(
                        "POST /bodies/parts",
                        "--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\npart\r\n--b--\r\n",
                        "Content-Type: multipart/form-data; boundary=b"),
                get("/bodies/custom?word=quiet"),
                get("/bodies/word"),
                get("/bodies/word?tag"),
                get("/bodies/word"),
                call("POST /bodies/custom", "read", "Content-Type: text/word"),
                get("/bodies/status/200?pad=9000"),
                get("/bodies/status/200?pad=40000"),
                get("/failures/unwritable"),
                get("/failures/writerless"),
                get("/failures/stream"),
                get("/failures/unlinked"),
                get("/failures/unlinked-stream"),
                get("/failures/interrupted"),
                get("/later/chunks"),
                get("/later/events"),
                get("/later/pinned"),
                get("/later/suspended/value?n=x"),
                get("/measured"),
                get("/measured?status=404"),
                get("/measured?status=500"),
                get("/measured", "X-Abort: First"),
                get("/shared?x=1"),
                get("/shared?x=2"),
                get("/fresh/1", "Tenant: a"),
                get("/fresh/1", "Tenant: b"),
                get("/fresh/x"),
                get("/servlet"),
                call("POST /servlet", ""),
                get("/cors", "Origin: http://a.test"),
                call("OPTIONS /cors", null, "Origin: http://a.test", "Access-Control-Request-Method: POST"),
                call("POST /cors", "a=1", FORM),
                get("/static/"),
                get("/static/index.html", "Range: bytes=0-8"),
                get("/static/missing.txt"),
                get("/nowhere"),
                get("/"),
                call("TRACE /tree", null),
                call("BREW /tree", null),
                get("/tree", "X-Early: yes"),
                get("/tree", "X-Abort: Second"),
                get("/tree", "X-Throw: First"),
                get("/tree", "X-Throw: once"),
                get("/tree", "X-Throw: always"),
                get("/tree/7", "X-Method: DELETE"),
                get("/old", "X-Rewrite: values/query?name=new"),
                get("/old", "X-Rewrite: servlet"),
                get("/old", "X-Rewrite: later/pinned"),
                get("/old", "X-Rewrite: later/events"),
                call("POST /tree/branch/a/leaf", "t", "Content-Type: text/plain"),
                json("POST /tree/branch/a/leaf", "{}"),
                get("/tree/any/servlet/user", "Authorization: Bearer good"),
                get("/tree/%zz"),
                get("/tree/a%2Fb"),
                get("/tree//new"),
                get("/tree/x/../new"),
                get("/tree", "X-Big: " + "h".repeat(8_150)),
                get("http://test/tree"),
                get("http://other/tree"),
                json("POST /notes", "{\"id\":1,\"text\":\"kept\"}"),
                json("POST /notes?fail=true", "{\"id\":2,\"text\":\"rolled back\"}"),
                json("POST /notes", "{\"id\":1,\"text\":\"fails at commit\"}"),
                get("/notes/1"),
                get("/notes/2"),
                get("/notes")));
        for (String path : List.of("me", "maybe", "admin", "all", "none")) {
            all.add(get("/secured/" + path));
            Stream.of(basic("ada:secret"), basic("admin:secret"), basic("ada:wrong"), "Bearer good", "Bearer bad")
                    .forEach(login -> all.add(get("/secured/" + path, "Authorization: " + login)));
        }
        FAILURES.forEach(kind -> all.add(get("/failures/thrown/" + kind)));
        Stream.of("value", "null", "cancel", "gone", "wrapped")
                .forEach(kind -> Collections.addAll(
                        all, get("/later/stage/" + kind), get("/later/stage/" + kind + "?now=true")));
        Stream.of("value", "now", "cancel", "timeout", "thrown", "gone", "checked")
                .forEach(kind -> all.add(get("/later/suspended/" + kind)));
        for (int size : new int[] {0, 255, 256, 8192, 8193, 100_000}) {
            Collections.addAll(
                    all,
                    get("/bodies/sized?n=" + size),
                    get("/bodies/sized?n=" + size, GZIP),
                    call("HEAD /bodies/sized?n=" + size, null));
        }
        Stream.of(0, 3, 3000)
                .forEach(lines -> Collections.addAll(
                        all, get("/bodies/stream?n=" + lines), get("/bodies/stream?n=" + lines, GZIP)));
        for (int status : new int[] {201, 204, 304, 307, 401, 404, 503, 599}) {
            Collections.addAll(
                    all,
                    get("/bodies/status/" + status),
                    get("/bodies/status/" + status + "?text=t"),
                    call("HEAD /bodies/status/" + status, null),
                    get("/bodies/status/" + status, "Accept: application/json"));
        }
        for (String path : List.of(
                "",
                "/",
                "/new",
                "/new/x",
                "/7",
                "/a-b-c",
                "/a%20b",
                "/branch/a",
                "/branch/a/1/2/",
                "/branch/a/x",
                "/branch/none",
                "/any/class",
                "/any/servlet",
                "/any/short")) {
            Stream.of("GET", "HEAD", "OPTIONS", "DELETE", "PUT")
                    .forEach(method -> all.add(call(method + " /tree" + path, null)));
        }
        return all;
    }

    /** Mixes the pieces of the routes with awkward ones. It leaves out only routes that wait or write to the database. */
    static List<Probe> generated(long seed, int count) {
        Random random = new Random(seed);
        List<String> starts = List.of(
                "/tree",
                "/tree",
                "/tree/branch/a",
                "/tree/any",
                "/values/query",
                "/values/uri",
                "/values/path",
                "/values/headers",
                "/values/form",
                "/bodies/either",
                "/bodies/either",
                "/bodies/untyped",
                "/bodies/order",
                "/bodies/custom",
                "/bodies/sized",
                "/bodies/optional",
                "/fresh",
                "/secured/maybe",
                "/cors",
                "/static",
                "/measured",
                "/servlet",
                "");
        List<String> segments = List.of(
                "/",
                "/new",
                "/1",
                "/2.x",
                "/a-b",
                "/leaf",
                "/class",
                "/servlet",
                "/a+b",
                "/%41",
                "/%2e",
                "/..",
                "/.x",
                ";m=1",
                "/%C3%A9",
                "/~@:,=",
                "/*",
                "/(x)",
                "/'$&!",
                "/%25",
                "/[x]");
        List<String> fields = List.of(
                "name=Ada",
                "name=toolong",
                "n=1",
                "n=300",
                "n=",
                "n=x",
                "text=true",
                "text=%26",
                "tag=a+b",
                "tag",
                "=",
                "colour=Blue",
                "x=;/?:@",
                "x=[1]",
                "x=%",
                "x=\"",
                "x=*'()!$,",
                "status=404");
        List<String> accepts = List.of(
                "*/*",
                "application/json",
                "text/plain",
                "text/*",
                "text/html;q=0.9",
                "text/word",
                "application/*;q=0.1",
                "image/png",
                "text/plain;charset=UTF-16",
                "application/json;q=0",
                "a/b;q=x",
                "*",
                "");
        List<String> types = List.of(
                "application/json",
                "Application/JSON; charset=utf-8",
                "text/plain",
                "text/plain; charset=utf-8",
                "text/word",
                "application/x-www-form-urlencoded",
                "text/plain;charset=none",
                "*/*",
                "json",
                "");
        List<String> bodies = List.of("", "{}", "{\"customer\":\"Ada\"}", "[1", "city=x&n=2", "word");
        List<String> others = List.of(
                "Accept-Encoding: gzip",
                "Accept-Encoding: gzip;q=0",
                "X-Abort: First",
                "X-Throw: once",
                "X-Method: PUT",
                "Origin: http://a.test",
                "Cookie: c=\"1\"; ;x",
                "Authorization: Bearer good",
                "Accept-Language: de, *;q=0.1",
                "X-Forwarded-For: 10.0.0.1");
        List<Probe> all = new ArrayList<>();
        while (all.size() < count) {
            String method = pick(
                    random, List.of("GET", "GET", "GET", "GET", "POST", "POST", "HEAD", "OPTIONS", "PUT", "DELETE"));
            String path = pick(random, starts) + some(random, segments, random.nextBoolean() ? 0 : 3, "");
            String query = some(random, fields, 2, "&");
            Probe probe = call(
                    method + " " + (path.startsWith("/") ? "" : "/") + path + (query.isEmpty() ? "" : "?" + query),
                    method.startsWith("P") ? pick(random, bodies) : null);
            probe = random.nextBoolean() ? probe.with("Accept: " + some(random, accepts, 3, ", ")) : probe;
            probe = probe.body() != null || random.nextInt(8) == 0
                    ? probe.with("Content-Type: " + pick(random, types))
                    : probe;
            all.add(random.nextInt(3) == 0 && !method.equals("HEAD") ? probe.with(pick(random, others)) : probe);
        }
        return all;
    }

    private static String pick(Random random, List<String> from) {
        return from.get(random.nextInt(from.size()));
    }

    private static String some(Random random, List<String> from, int most, String between) {
        return Stream.generate(() -> pick(random, from))
                .limit(random.nextInt(most + 1))
                .collect(Collectors.joining(between));
    }

    private static String basic(String login) {
        return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
    }

    private static String gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toString(ISO_8859_1);
    }
}
