package dev.fairing.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.Browser;
import dev.fairing.testkit.RawClient;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;

/** The commands that serve, each as a process of its own. */
class ServersTest {
    private static final List<String> SWAGGER_UI = List.of(
            "index.html", "index.css", "swagger-ui.css", "swagger-ui-bundle.js", "swagger-ui-standalone-preset.js");

    @TempDir
    Path folder;

    @Test
    @Tag("slow")
    void swaggerUiRunsInABrowserOnAQuarterOfItsBytes() throws IOException {
        Path site = Files.createDirectory(folder.resolve("site"));
        for (String name : SWAGGER_UI) {
            try (InputStream in =
                    ServersTest.class.getResourceAsStream("/META-INF/resources/webjars/swagger-ui/5.35.1/" + name)) {
                Files.copy(in, site.resolve(name));
            }
        }
        // The webjar's own names a server on the internet.
        Files.writeString(
                site.resolve("swagger-initializer.js"),
                "SwaggerUIBundle({dom_id: '#swagger-ui', spec: {openapi: '3.0.0', info: {title: 'Served', version: '1'}, paths: {}}})");
        assertThat(Tool.run("precompress", site).out()).contains("4 files compressed", ".gz", ".br", ".zst", "saving");
        ChromeDriver browser = Browser.start();
        try (Serving server = Serving.start(folder, "serve", site.toString(), "--spa")) {
            browser.get("http://127.0.0.1:" + server.port() + "/");
            await().atMost(Duration.ofSeconds(30))
                    .ignoreExceptions()
                    .until(() ->
                            browser.findElement(By.className("title")).getText().startsWith("Served"));
            Object ratio = browser.executeScript("""
                    const sum = (size) => performance.getEntriesByType('resource').reduce((all, each) => all + each[size], 0);
                    return sum('decodedBodySize') / sum('encodedBodySize');
                    """);
            assertThat(((Number) ratio).doubleValue()).isGreaterThan(4);
            assertThat(RawClient.call(server.port(), "GET /any/page", null).text())
                    .contains("swagger-ui");
        } finally {
            browser.quit();
        }
    }

    @Test
    void viewsAreServedWithNoOtherServerAndStopCleanly() throws Exception {
        try (Serving server = Serving.start(
                folder, "views", "serve", "--admin-port", "0", "--projection", "brief=a,b", "--max-memory", "1MiB")) {
            assertThat(RawClient.call(server.adminPort(), "GET /ready", null).status())
                    .isEqualTo(200);
            assertThat(RawClient.call(server.adminPort(), "PUT /views/k", "{\"a\":1,\"c\":2}")
                            .status())
                    .isEqualTo(204);
            assertThat(RawClient.call(server.port(), "GET /views/k?projection=brief", null)
                            .text())
                    .isEqualTo("{\"a\":1}");
            assertThat(RawClient.call(server.adminPort(), "GET /metrics", null).text())
                    .contains("fairing_views_held 1");
            assertThat(RawClient.call(server.adminPort(), "GET /healthcheck", null)
                            .summary())
                    .startsWith("200 ")
                    .contains("views");
            server.stop();
            assertThat(Files.readString(server.jvm().out())).contains("GET /views/k?projection=brief");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            serve absent                                   | absent is not a folder
            serve src --spa                                | fallback index.html is not in src
            precompress absent                             | absent is not a folder
            views                                          | Missing required subcommand
            views serve --max-memory 5                     | not like 500MB
            views serve --max-age 5s                       | need --cassandra
            views serve --projection a=b..c                | joined by dots
            views serve --cassandra 127.0.0.1:x            | not like host
            views publish k pom.xml                        | needs --kafka
            views publish k pom.xml --kafka 127.0.0.1      | Cannot use Kafka
            tokens serve --wait-for-replicas 1                 | need a Redis URI
            tokens serve --redis ftp://localhost           | URI is not like
            tokens serve --deadline 5                      | not like 500ms
            tokens serve --id-window 1s                    | shorter than the deadline
            tokens serve --tls-key pom.xml                 | go together
            tokens serve --secret-file pom.xml             | must hold one line
            tokens reduce k many                           | 'many' is not a long
            tokens query k --server a:b                    | not like HOST:PORT
            load tokens://127.0.0.1                        | must end in a key
            load tokens://127.0.0.1/k -X steal             | reduce, query or release
            """)
    void aMistakeGetsOneLine(String arguments, String message) {
        Tool tool = Tool.run((Object[]) arguments.split(" ", -1));
        assertThat(tool.err()).contains(message).hasLineCount(1);
        assertThat(tool.status()).isPositive();
    }
}
