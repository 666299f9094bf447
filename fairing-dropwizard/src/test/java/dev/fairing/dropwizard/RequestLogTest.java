package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.YAML;
import static dev.fairing.dropwizard.RunningService.yamlWith;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.RawClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.HdrHistogram.Histogram;
import org.eclipse.jetty.server.CustomRequestLog;
import org.eclipse.jetty.server.RequestLog;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Unchanged {@code requestLog} settings give the same lines in the same places. */
@Tag("thorough")
class RequestLogTest extends ServiceTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "logFormat: '%h %m %U%q %H %s %b %i{X-Id} %responseHeader{Content-Type} %t{yyyy,%dwTimeZone}'",
                "logFormat: '%-6m [%5s] %r%n'",
                "logFormat: '%m %U'\\nfilterFactories: [{type: uri, uris: [/where]}]",
                "logFormat: '%m %reqParameter{n} %reqCookie{c}'",
                "logFormat: '%m %U %b %reqAttribute{none} %i{X-Id} %responseHeader{Vary} %v'",
                "logFormat: '%m %U %s'\\nmessageRate: 1ms"
            })
    void theLinesAreThoseOfStockDropwizard(String settings) throws IOException {
        Map<Way, List<String>> lines = new EnumMap<>(Way.class);
        for (Way way : Way.values()) {
            RunningService service = start(way, yamlWith("appender", settings.translateEscapes()));
            service.get("/text?n=3", "X-Id: 7", "X-Id: 8", "Cookie: c=v");
            service.get("/where");
            service.get("/missing");
            if (way == Way.CONNECTOR) {
                service.awaitCount("GET /text", "direct", 1);
            }
            lines.put(
                    way,
                    service.logLines().stream()
                            .filter(line -> !line.contains("fairing") && !line.startsWith("GET - -"))
                            .sorted()
                            .toList());
        }
        assertThat(lines.get(Way.STOCK)).hasSizeGreaterThan(settings.contains("reqCookie") ? 0 : 1);
        assertThat(lines.get(Way.BUNDLE)).isEqualTo(lines.get(Way.STOCK));
        assertThat(lines.get(Way.CONNECTOR)).isEqualTo(lines.get(Way.STOCK));
    }

    @Test
    void theClassicLogHasTheSameLines() throws IOException {
        Map<Way, List<String>> lines = new EnumMap<>(Way.class);
        for (Way way : List.of(Way.STOCK, Way.CONNECTOR)) {
            RunningService service = start(way, YAML.replace("  requestLog:\n", "  requestLog:\n    type: classic\n"));
            service.get("/text?n=3", "Referer: here");
            service.get("/text?n=200000");
            service.get("/missing");
            if (way == Way.CONNECTOR) {
                service.awaitCount("GET /text", "direct", 2);
            }
            lines.put(
                    way,
                    service.logLines().stream()
                            .filter(line -> !line.contains("/fairing"))
                            .map(line -> line.replaceAll("\\[.*]| \\d+$", ""))
                            .sorted()
                            .toList());
        }

        assertThat(lines.get(Way.CONNECTOR))
                .isEqualTo(lines.get(Way.STOCK))
                .anyMatch(line -> line.contains(" 200 200000 "));
    }

    @Test
    void aLogOfTheApplicationsOwnGetsJettysByteCountsAndNeverTheEventLoop() throws InterruptedException {
        RunningService service = start(Way.CONNECTOR, YAML);
        BlockingQueue<String> lines = new LinkedBlockingQueue<>();
        RequestLog.Writer writer =
                line -> lines.add(line + " " + Thread.currentThread().getName().contains("loop"));
        service.environment()
                .getApplicationContext()
                .getServer()
                .setRequestLog(new CustomRequestLog(writer, "%m %I %O %s"));

        RawClient.call(service.port(), "PUT /text", "b".repeat(70_000));
        assertThat(lines.take()).isEqualTo("PUT 70000 70000 200 false");
        int length = service.get("/loop").bytes().length;
        assertThat(lines.take()).isEqualTo("GET 0 " + length + " 200 false");
    }

    @Test
    void filesAreArchivedAndCompressedAsConfiguredAndNoLineIsLost() throws IOException {
        String archives = "archivedLogFilenamePattern: " + folder
                + "/old-%d-%i.log.gz\n        maxFileSize: 16KiB\n        archivedFileCount: 1000";
        RunningService service = start(Way.CONNECTOR, YAML.replace("archive: false", archives));
        AtomicInteger sent = new AtomicInteger();
        try (RawClient client = new RawClient(service.port())) {
            await().atMost(Duration.ofSeconds(100)).pollInSameThread().until(() -> {
                for (int i = 0; i < 200; i++) {
                    client.send(RawClient.request("GET /text?id=" + sent.getAndIncrement(), null))
                            .read();
                }
                return !filesEndingIn(".gz").isEmpty();
            });
        }
        List<String> lines = new ArrayList<>(service.logLines());
        await().until(() -> filesEndingIn(".tmp").isEmpty());
        for (Path archive : filesEndingIn(".gz")) {
            try (InputStream in = new GZIPInputStream(Files.newInputStream(archive))) {
                lines.addAll(new String(in.readAllBytes(), UTF_8).lines().toList());
            }
        }
        assertThat(lines.stream()
                        .map(line -> Integer.valueOf(line.replaceFirst(".*id=(\\d+) .*", "$1")))
                        .sorted()
                        .toList())
                .isEqualTo(IntStream.range(0, sent.get()).boxed().toList());
    }

    private List<Path> filesEndingIn(String ending) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(ending)).toList();
        }
    }

    @Test
    void theConsoleGetsALineEvenForARequestThatNettyRefuses() {
        PrintStream console = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try (RunningService service = start(Way.CONNECTOR, YAML.replaceFirst("(?s)  requestLog:.*#appender\n", ""))) {
            service.get("/text", "User-Agent: a\" forged");
            service.get("/text", "Bad Header: x");
        } finally {
            System.setOut(console);
        }
        assertThat(printed.toString(UTF_8))
                .contains("\"GET /text HTTP/1.1\" 200 2 \"-\" \"a\\\" forged\"", "\"GET /text HTTP/1.1\" 400");
    }

    @ParameterizedTest
    @CsvSource({"BUNDLE", "CONNECTOR"})
    void theVitalsPageCountsTheRequestsOfEveryLaneAndShowsTheWorkers(Way way) {
        RunningService service = start(way, YAML);
        assertThat(service.admin("/fairing-vitals").get("workersLimit").asInt()).isEqualTo(1024);
        service.get("/text");
        service.get("/missing");
        await().untilAsserted(() -> {
            byte[] encoded = Base64.getDecoder()
                    .decode(service.admin("/fairing-vitals").get("latencyNanos").asText());
            assertThat(Histogram.decodeFromCompressedByteBuffer(ByteBuffer.wrap(encoded), 0)
                            .getTotalCount())
                    .isEqualTo(2);
        });
    }
}
