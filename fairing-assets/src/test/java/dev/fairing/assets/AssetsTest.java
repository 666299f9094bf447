package dev.fairing.assets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.content.Compression;
import dev.fairing.netty.Tls;
import dev.fairing.standalone.FairingServer;
import dev.fairing.standalone.ServerBuilder;
import dev.fairing.testkit.AssetsContract;
import dev.fairing.testkit.Keys;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("thorough")
class AssetsTest extends AssetsContract {
    @TempDir
    Path folder;

    private final ServerBuilder builder = FairingServer.builder()
            .host("127.0.0.1")
            .port(0)
            .withoutAdminPort()
            .withoutAccessLog()
            .register(new Compression());
    private FairingServer server;
    private Path site;
    private Assets assets;

    @jakarta.ws.rs.Path("app")
    public static class App extends AssetsResource {
        App(Assets assets) {
            super(assets);
        }
    }

    @BeforeEach
    void make() throws IOException {
        site = makeSite(folder);
        assets = Assets.inFolder(site).fallback("index.html");
    }

    @Override
    protected int port() {
        if (server == null) {
            server = builder.register(new App(assets)).start();
        }
        return server.port();
    }

    @Override
    protected Path site() {
        return site;
    }

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void settingsChooseCachingIndexAndDotFiles() {
        assets =
                assets.cacheControl("max-age=60").indexFiles("absent", "app.js").withDotFiles();
        assertThat(get("/").text()).isEqualTo(SCRIPT);
        assertThat(get("/app.js").header("Cache-Control")).isEqualTo("max-age=60");
        assertThat(get("/index.html").header("Cache-Control")).isEqualTo("no-cache");
        assertThat(get("/.env").text()).isEqualTo("secret");
        assertThat(get("/out.txt").status()).isEqualTo(404);
    }

    private Assets inJar(String... namesAndBodies) throws IOException {
        Path jar = folder.resolve("my site.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (int i = 0; i < namesAndBodies.length; i += 2) {
                JarEntry entry = new JarEntry(namesAndBodies[i]);
                entry.setTime(1_600_000_000_000L);
                out.putNextEntry(entry);
                out.write(namesAndBodies[i + 1].getBytes(UTF_8));
            }
        }
        Thread thread = Thread.currentThread();
        ClassLoader own = thread.getContextClassLoader();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            thread.setContextClassLoader(loader);
            return Assets.onClassPath("/static/");
        } finally {
            thread.setContextClassLoader(own);
        }
    }

    @Test
    void aJarServesItsFolderAndNoOtherEntry() throws IOException {
        assets = inJar(
                "static/",
                "",
                "static/index.html",
                "home",
                "static/a.js",
                SCRIPT,
                "static/a.js.br",
                "small",
                "secret.txt",
                "secret");
        assertThat(get("/").text()).isEqualTo("home");
        assertThat(get("/a.js", "Accept-Encoding: br").text()).isEqualTo("small");
        assertThat(get("/a.js", "Range: bytes=4-7").text()).isEqualTo("001;");
        assertThat(get("/..%2fsecret.txt").status()).isEqualTo(404);
        assertThatThrownBy(() -> Assets.onClassPath("/")).hasMessageContaining("would serve classes");
        assertThatThrownBy(() -> Assets.onClassPath("absent")).hasMessageContaining("no folder absent");
    }

    @ParameterizedTest
    @CsvSource({"HTTP_1_1,true", "HTTP_1_1,false", "HTTP_2,true", "HTTP_2,false"})
    void aLargeFileArrivesOverTls(HttpClient.Version version, boolean fromJar) throws Exception {
        String large = SCRIPT.repeat(400);
        Files.writeString(site.resolve("large.txt"), large);
        assets = fromJar ? inJar("static/", "", "static/large.txt", large) : assets;
        Keys keys = Keys.create(folder, "localhost");
        builder.tls(Tls.fromPem(keys.certificatePem(), keys.keyPem())).shutdownGracePeriod(Duration.ZERO);
        HttpResponse<String> reply = HttpClient.newBuilder()
                .version(version)
                .sslContext(keys.clientContext(null))
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port() + "/app/large.txt"))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        assertThat(reply.version()).isEqualTo(version);
        assertThat(reply.body().equals(large)).isTrue();
    }

    @Test
    void aStalledDownloadHoldsNoWorkerAndAVanishedOneNoFile() throws IOException {
        builder.maxWorkers(1);
        Path film = Files.write(site.resolve("film.mp4"), new byte[50_000_000]).toRealPath();
        try (RawClient stalled = new RawClient(port()).send(RawClient.request("GET /app/film.mp4", null))) {
            assertThat(stalled.readHead().status()).isEqualTo(200);
            assertThat(get("/").text()).isEqualTo("home");
            stalled.reset();
        }
        await().ignoreExceptions().until(() -> {
            try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
                return open.map(Path::toFile).noneMatch(fd -> sameFile(fd, film));
            }
        });
    }

    private static boolean sameFile(File fd, Path file) {
        try {
            return Files.readSymbolicLink(fd.toPath()).equals(file);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    @Test
    void aFileThatShrinksWhileItIsSentTearsItsReply() throws IOException {
        Path film = Files.write(site.resolve("film.mp4"), new byte[50_000_000]);
        try (RawClient client = new RawClient(port()).send(RawClient.request("GET /app/film.mp4", null))) {
            RawReply head = client.readHead();
            Files.write(film, new byte[1]);
            assertThatThrownBy(() -> client.readBody(head, OutputStream.nullOutputStream()))
                    .isInstanceOf(UncheckedIOException.class);
        }
    }
}
