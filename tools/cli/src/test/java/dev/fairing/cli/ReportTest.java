package dev.fairing.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.load.run.RunFiles;
import dev.fairing.standalone.FairingServer;
import dev.fairing.testkit.Browser;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.core.Response;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/** The reports, in Chromium. */
@Tag("slow")
class ReportTest {
    private static final String HOSTILE = "</script><img src=x onerror=alert(1)>";

    @TempDir
    static Path folder;

    private static ChromeDriver browser;

    @jakarta.ws.rs.Path("/")
    public static class Hostile {
        @GET
        public Response get() {
            return Response.ok("ok").header("Content-Encoding", HOSTILE).build();
        }
    }

    @BeforeAll
    static void start() {
        try (FairingServer server = FairingServer.builder()
                .host("127.0.0.1")
                .port(0)
                .adminPort(0)
                .withoutAccessLog()
                .register(new Hostile())
                .start()) {
            for (String name : List.of("a", "<b>")) {
                Tool.run(
                        "load",
                        "127.0.0.1:" + server.port(),
                        "--rate",
                        200,
                        "--duration",
                        "3s",
                        "--admin",
                        server.adminPort(),
                        "--json",
                        folder.resolve(name + ".json"),
                        "--html",
                        folder.resolve(name + ".html"));
            }
        }
        browser = Browser.start();
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.quit();
        }
    }

    @AfterEach
    void thePageLoadedNothingRanNothingForeignAndHadNoError() {
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll())
                .noneMatch(entry -> entry.getLevel().equals(Level.SEVERE));
        assertThat(browser.executeScript("return performance.getEntriesByType('resource').length"))
                .isEqualTo(0L);
        assertThat(browser.findElements(By.cssSelector("img, b"))).isEmpty();
    }

    private static List<String> texts(String selector) {
        return browser.findElements(By.cssSelector(selector)).stream()
                .map(WebElement::getText)
                .toList();
    }

    /** For each chart, how many pixels have about this colour. */
    private static List<Long> pixels(int red, int green, int blue) {
        String script = """
                return [...document.querySelectorAll('canvas')].map(canvas => {
                  const data = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
                  return data.filter((_, i) => i % 4 == 0 && [0, 1, 2].every(c => Math.abs(data[i + c] - arguments[c]) < 9)).length;
                });
                """;
        return ((List<?>) browser.executeScript(script, red, green, blue))
                .stream().map(Long.class::cast).toList();
    }

    @Test
    void aRunsReportDrawsEveryChartAndShowsValuesUnderThePointer() {
        browser.get(folder.resolve("a.html").toUri().toString());
        assertThat(texts("h3"))
                .contains(
                        "Each second",
                        "By percentile",
                        "A second",
                        "Replies a second, by status",
                        "CPU, in cores",
                        "Network",
                        "Workers",
                        "Inside the server");
        assertThat(texts(".u-label")).contains("minimum", "p99", "maximum", "200");
        assertThat(texts(".figures th")).contains("P99 integral");
        assertThat(texts(".verdict strong"))
                .containsExactly(
                        RunFiles.read(folder.resolve("a.json")).verdict().sentence());
        assertThat(texts("pre").get(0)).contains(HOSTILE);
        assertThat(pixels(0x00, 0x72, 0xb2).subList(0, 4)).allMatch(count -> count > 50);
        new Actions(browser)
                .moveToElement(browser.findElement(By.className("u-over")))
                .perform();
        await().untilAsserted(() -> assertThat(texts(".u-value").get(1)).endsWith("s"));
    }

    @Test
    void aComparisonOverlaysItsRunsInTheirOwnColours() {
        Tool tool = Tool.run(
                "compare", folder.resolve("a.json"), folder.resolve("<b>.json"), "--html", folder.resolve("both.html"));
        assertThat(tool.out()).contains("P99 integral", "  a  ", "  <b>  ").doesNotContain("not like for like");
        browser.get(folder.resolve("both.html").toUri().toString());
        assertThat(texts(".chart:first-child .u-label")).startsWith("Second", "a", "<b>");
        assertThat(pixels(0x00, 0x72, 0xb2).get(0)).isGreaterThan(50);
        assertThat(pixels(0xd5, 0x5e, 0x00).get(0)).isGreaterThan(50);
    }
}
