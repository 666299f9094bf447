package dev.fairing.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What static assets do on every host. A subclass serves {@link #site} at /app, with index.html as its fallback. */
public abstract class AssetsContract {
    protected static final String SCRIPT =
            IntStream.range(0, 1250).mapToObj(i -> "%03d;".formatted(i % 1000)).collect(Collectors.joining());
    private static final String GZIP = "Accept-Encoding: gzip";

    protected abstract int port();

    protected abstract Path site();

    /** Makes the site in a folder, with a secret beside it. */
    protected static Path makeSite(Path parent) throws IOException {
        Path site = parent.resolve("site");
        Files.createDirectories(site.resolve("docs"));
        Files.createDirectories(site.resolve(".git"));
        for (String secret : List.of("../secret.txt", ".env", ".git/config")) {
            Files.writeString(site.resolve(secret), "secret");
        }
        Files.createSymbolicLink(site.resolve("out.txt"), Path.of("../secret.txt"));
        Files.createSymbolicLink(site.resolve("env.txt"), Path.of(".env"));
        Files.createSymbolicLink(site.resolve("plain.js.gz"), Path.of("../secret.txt"));
        Files.writeString(site.resolve("index.html"), "home");
        Files.writeString(site.resolve("docs/index.html"), "docs");
        Files.writeString(site.resolve("a b+c.css"), "");
        Files.writeString(site.resolve("plain.js"), SCRIPT);
        Files.writeString(site.resolve("app.js"), SCRIPT);
        Files.write(site.resolve("app.js.gz"), CompressionContract.gzip(SCRIPT.getBytes(UTF_8)));
        Files.writeString(site.resolve("app.js.br"), "smallest");
        return site;
    }

    protected final RawReply get(String path, String... headers) {
        return RawClient.call(port(), "GET /app" + path, null, headers);
    }

    @Test
    void theSmallestAcceptedVariantIsSent() throws IOException {
        RawReply gzip = get("/app.js", GZIP);
        assertThat(gzip.bytes()).isEqualTo(Files.readAllBytes(site().resolve("app.js.gz")));
        assertThat(gzip.header("Content-Encoding")).isEqualTo("gzip");
        assertThat(gzip.header("Content-Type")).isEqualToIgnoringCase("text/javascript;charset=utf-8");
        assertThat(get("/app.js", "Accept-Encoding: gzip, deflate, br, zstd").text())
                .isEqualTo("smallest");
        assertThat(get("/app.js").text()).isEqualTo(SCRIPT);
        assertThat(get("/a%20b+c.css").summary().strip()).isEqualTo("200");
    }

    @Test
    void headHasTheLengthOfGet() {
        try (RawClient client = new RawClient(port())) {
            assertThat(client.send(RawClient.request("HEAD /app/app.js", null))
                            .readHead()
                            .header("Content-Length"))
                    .isEqualTo("5000");
            assertThat(client.send(RawClient.request("GET /app/", null)).read().text())
                    .isEqualTo("home");
        }
    }

    @Test
    void aVariantOlderThanItsSourceIsNotSent() throws IOException {
        Files.writeString(site().resolve("new.js"), "new");
        Files.setLastModifiedTime(Files.writeString(site().resolve("new.js.br"), "o"), FileTime.fromMillis(1000));
        assertThat(get("/new.js", "Accept-Encoding: br").text()).isEqualTo("new");
    }

    @Test
    void eachVariantHasItsOwnTagAndEvery304Varies() {
        assertThat(get("/app.js", GZIP).header("ETag"))
                .isNotEqualTo(get("/app.js").header("ETag"));
        for (String coding : List.of(GZIP, "Accept-Encoding: identity")) {
            RawReply fresh = get("/app.js", coding);
            assertThat(fresh.header("Vary")).contains("Accept-Encoding");
            for (String condition : List.of(
                    "If-None-Match: \"x\", W/" + fresh.header("ETag"),
                    "If-Modified-Since: " + fresh.header("Last-Modified"))) {
                RawReply again = get("/app.js", coding, condition);
                assertThat(again.status()).isEqualTo(304);
                assertThat(again.header("ETag")).isEqualTo(fresh.header("ETag"));
                assertThat(again.header("Vary")).contains("Accept-Encoding");
            }
            assertThat(get(
                                    "/app.js",
                                    coding,
                                    "If-None-Match: \"x\"",
                                    "If-Modified-Since: " + fresh.header("Last-Modified"))
                            .status())
                    .isEqualTo(200);
            assertThat(get("/app.js", coding, "If-Modified-Since: yesterday").status())
                    .isEqualTo(200);
            assertThat(get("/app.js", coding, "If-Match: \"x\"").status()).isEqualTo(412);
        }
    }

    @Test
    void aRangeIsOfTheBytesThatAreSentAndIsNeverCompressedAfterwards() throws IOException {
        RawReply plain = get("/plain.js", GZIP, "Range: bytes=0-1999");
        assertThat(plain.summary()).isEqualTo("206 " + SCRIPT.substring(0, 2000));
        assertThat(plain.header("Content-Range")).isEqualTo("bytes 0-1999/5000");
        byte[] packed = Files.readAllBytes(site().resolve("app.js.gz"));
        RawReply part = get("/app.js", GZIP, "Range: bytes=10-19");
        assertThat(part.bytes()).isEqualTo(Arrays.copyOfRange(packed, 10, 20));
        assertThat(part.header("Content-Range")).isEqualTo("bytes 10-19/" + packed.length);
        assertThat(get("/plain.js", GZIP, "Range: bytes=-9000").summary()).isEqualTo("206 " + SCRIPT);
        RawReply past = get("/app.js", "Range: bytes=5000-");
        assertThat(past.status() + " " + past.header("Content-Range")).isEqualTo("416 bytes */5000");
        assertThat(get("/app.js", "Range: bytes=0-1", "If-Range: \"old\"").status())
                .isEqualTo(200);
        assertThat(get(
                                "/app.js",
                                "Range: bytes=0-1",
                                "If-Range: " + get("/app.js").header("ETag"))
                        .status())
                .isEqualTo(206);
    }

    @Test
    void aLargeFileArrivesWholeAndInPart() throws IOException {
        byte[] noise = new byte[9_000_001];
        new SplittableRandom(1).nextBytes(noise);
        Files.write(site().resolve("film.mp4"), noise);
        assertThat(Arrays.equals(get("/film.mp4", GZIP).bytes(), noise)).isTrue();
        assertThat(Arrays.equals(
                        get("/film.mp4", "Range: bytes=7000000-").bytes(),
                        Arrays.copyOfRange(noise, 7_000_000, noise.length)))
                .isTrue();
    }

    @Test
    void aFolderIsItsIndexAndAMissingPageTheFallback() {
        assertThat(get("/docs/").text()).isEqualTo("docs");
        RawReply moved = get("/docs?q=1");
        assertThat(moved.status()).isEqualTo(301);
        assertThat(moved.header("Location")).endsWith("/app/docs/?q=1");
        assertThat(get("").header("Location")).endsWith("/app/");
        assertThat(get("/orders/7").text()).isEqualTo("home");
        assertThat(get("/users/a.b", "Accept: text/html").text()).isEqualTo("home");
        assertThat(get("/missing.js").status()).isEqualTo(404);
    }

    @Test
    void noSpellingReachesASecret() {
        List<String> parts = List.of(
                "/",
                "/",
                "/",
                "..",
                ".",
                "%2e%2e",
                "%2f",
                "%5c",
                "%252e",
                "%00",
                ";x",
                "docs",
                "secret.txt",
                ".env",
                "%2eenv",
                ".git",
                "config",
                "out.txt",
                "env.txt",
                site().resolveSibling("secret.txt").toString());
        SplittableRandom random = new SplittableRandom(2);
        Stream<String> made = Stream.generate(() -> random.ints(1 + random.nextInt(5), 0, parts.size())
                        .mapToObj(parts::get)
                        .collect(Collectors.joining("", "/", "")))
                .limit(500);
        Stream.concat(
                        Stream.of(
                                "/.env",
                                "/.git/config",
                                "/out.txt",
                                "/env.txt",
                                "/..%2fsecret.txt",
                                "/../secret.txt",
                                "/plain.js.gz"),
                        made)
                .forEach(path -> {
                    RawReply reply = get(path);
                    assertThat(reply.status()).as(path).isLessThan(500);
                    assertThat(reply.text()).as(path).isNotEqualTo("secret");
                });
        assertThat(get("/plain.js", GZIP).text()).isNotEqualTo("secret");
    }
}
