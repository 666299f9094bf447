package dev.fairing.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.testkit.Java;
import dev.fairing.testkit.Ports;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import dev.fairing.testkit.Repository;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real jar, in JVMs whose class path has nothing of Fairing's unless a test puts it there. */
@Tag("slow")
class FairingAgentTest {
    private static final String AGENT = "-javaagent:" + System.getProperty("agent");
    private static final String OPEN_TELEMETRY = "-javaagent:" + System.getProperty("openTelemetry");
    private static final String WITH_FAIRING =
            classPath(entry -> entry.endsWith("test-classes") || !entry.contains("fairing-agent"));
    private static final String PLAIN = classPath(entry -> entry.endsWith("test-classes")
            || !(entry.startsWith(Repository.root().toString())
                    || entry.matches(".*(fairing-|HdrHistogram|jlibdeflate|asm-).*")));

    @TempDir
    Path folder;

    private final int port = Ports.free();
    private final int adminPort = Ports.free();
    private final ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true);
    private Process process;

    private static String classPath(Predicate<String> wanted) {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(wanted)
                .collect(Collectors.joining(File.pathSeparator));
    }

    private void launch(List<String> command) throws IOException {
        process = builder.command(command)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
    }

    private String output() throws IOException {
        return Files.readString(folder.resolve("output"));
    }

    private void serve(String connector, Class<?> main, String... options) throws IOException {
        Path yaml = Files.writeString(folder.resolve("config.yml"), """
                server:
                  applicationConnectors: [{%s, port: %d, bindHost: 127.0.0.1, useServerHeader: true}]
                  adminConnectors: [{type: http, port: %d, bindHost: 127.0.0.1}]
                """.formatted(connector, port, adminPort));
        List<String> command = Java.command(options);
        command.addAll(List.of(main.getName(), "server", yaml.toString()));
        launch(command);
        await().atMost(Duration.ofSeconds(100))
                .until(() -> !process.isAlive() || output().contains("Started oejs.Server"));
        assertThat(process.isAlive()).as(output()).isTrue();
    }

    /** The lane that a request takes, or "stock". */
    private String laneOfARequest() throws IOException {
        RawReply reply = RawClient.call(port, "GET /words?n=4000", null, "Accept-Encoding: gzip");
        assertThat(new GZIPInputStream(new ByteArrayInputStream(reply.bytes()))).hasContent("word ".repeat(4000));
        assertThat(reply.header("Server")).startsWith("Jetty");
        assertThat(RawClient.call(port, "GET /words?n=10001", null).summary()).contains("400", "query param n must be");
        RawReply table = RawClient.call(adminPort, "GET /fairing", null);
        return table.text().contains("\"routes\"")
                ? new ObjectMapper().readTree(table.text()).at("/routes/0/lane").asText()
                : "stock";
    }

    @AfterEach
    void stop() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    @Test
    void throughTheEnvironmentAndNamedTwiceItPutsAPlainServiceOnTheDirectLane() throws IOException {
        builder.environment().put("JAVA_TOOL_OPTIONS", AGENT);
        serve("type: http", PlainService.class, AGENT, "-cp", PLAIN);

        assertThat(laneOfARequest()).isEqualTo("direct");
        assertThat(output()).doesNotContain("Fairing's agent", "WARN  [", "does not load");
    }

    @ParameterizedTest
    @CsvSource({"-Dfairing.agent=bundle, filtered", "-Dfairing.agent=off, stock", "-Dfairing.enabled=false, stock"})
    void aFlagGoesBack(String flag, String lane) throws IOException {
        serve("type: http", PlainService.class, AGENT, flag, "-cp", PLAIN);

        assertThat(laneOfARequest()).isEqualTo(lane);
    }

    @Test
    void theYamlMayNameFairingsConnectorAndALauncherMayLoadTheService() throws IOException {
        serve(
                "type: fairing, limits: {maxConnections: 100}",
                PlainService.Launcher.class,
                AGENT,
                "-Dlaunched=" + PLAIN,
                "-cp",
                classPath(entry -> entry.endsWith("test-classes")));

        assertThat(laneOfARequest()).isEqualTo("direct");
    }

    @Test
    void aServiceThatDropwizardsTestSupportStartsIsOnTheDirectLane() throws IOException {
        serve("type: http", PlainService.UnderTest.class, AGENT, "-cp", PLAIN);

        assertThat(laneOfARequest()).isEqualTo("direct");
    }

    @Test
    void aServiceThatHasTheBundleGetsTheConnector() throws IOException {
        serve("type: http", PlainService.class, AGENT, "-Dbundle=true", "-cp", WITH_FAIRING);

        assertThat(laneOfARequest()).isEqualTo("direct");
        assertThat(output()).containsOnlyOnce("The lane of each route");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void besideOpenTelemetryInEitherOrderARequestIsDirectAndHasItsSpan(boolean first) throws IOException {
        serve(
                "type: http",
                PlainService.class,
                first ? AGENT : OPEN_TELEMETRY,
                first ? OPEN_TELEMETRY : AGENT,
                "-Dotel.traces.exporter=console",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none",
                "-cp",
                PLAIN);

        assertThat(laneOfARequest()).isEqualTo("direct");
        await().untilAsserted(() -> assertThat(output()).containsPattern("'GET /words' : \\w+ \\w+ SERVER"));
    }

    @Test
    void theFlagCachesARouteOfAPlainServiceAndAHitHasItsSpan() throws IOException {
        serve(
                "type: http",
                PlainService.class,
                AGENT,
                OPEN_TELEMETRY,
                "-Dotel.traces.exporter=console",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none",
                "-Dfairing.cache=Words#get=1h",
                "-cp",
                PLAIN);
        // Each makes one request that succeeds, and one that validation refuses.
        assertThat(List.of(laneOfARequest(), laneOfARequest())).containsOnly("direct");
        assertThat(RawClient.call(adminPort, "GET /fairing", null).text()).contains("\"hits\" : 1,", "\"misses\" : 1,");
        await().untilAsserted(() -> assertThat(output().lines())
                .filteredOn(line -> line.matches(".*'GET /words' : .* SERVER .*status_code=200.*"))
                .hasSize(2));
    }

    @Test
    void aCachedRouteThatDoesNotExistStopsTheStart() {
        assertThatThrownBy(() ->
                        serve("type: http", PlainService.class, AGENT, "-Dfairing.cache=Word#get=1h", "-cp", PLAIN))
                .hasMessageContaining("-Dfairing.cache names Word#get, which is no GET method");
        assertThat(process.exitValue()).isEqualTo(1);
    }

    @Test
    void librariesOfAnotherFairingLeaveTheServiceOnStock() throws IOException {
        Path core = Files.createDirectories(folder.resolve("old/META-INF/maven/dev.fairing/fairing-core"));
        Files.writeString(core.resolve("pom.properties"), "version=0.1.0");
        serve("type: http", PlainService.class, AGENT, "-cp", PLAIN + File.pathSeparator + folder.resolve("old"));

        assertThat(laneOfARequest()).isEqualTo("stock");
        assertThat(output()).containsOnlyOnce("has libraries of Fairing 0.1.0");
    }

    @Test
    void inAnotherProgramItSaysOneLine() throws Exception {
        Path program = Files.writeString(
                folder.resolve("Other.java"),
                "class Other { public static void main(String[] a) { System.out.println(\"ran\"); } }");
        launch(Java.command(AGENT, "-cp", folder.toString(), program.toString()));

        assertThat(process.waitFor()).isZero();
        assertThat(output().lines())
                .containsExactly(
                        "Fairing's agent finds no Dropwizard 5 on the class path, so the program runs as it would without it.",
                        "ran");
    }

    @Test
    void onlyItsEntryJoinsTheClassPathAndJava8CanLoadThat() throws IOException {
        try (ZipFile jar = new ZipFile(System.getProperty("agent"))) {
            String entry = "dev/fairing/agent/FairingAgent.class";
            assertThat(jar.stream()
                            .map(ZipEntry::getName)
                            .filter(name -> !name.endsWith("/")
                                    && !name.matches(
                                            "payload/.*|META-INF/(MANIFEST.MF|maven/dev.fairing/fairing-agent/.*)")))
                    .containsExactly(entry);
            assertThat(jar.getInputStream(jar.getEntry(entry)).readNBytes(8)[7]).isEqualTo((byte) 52);
        }
    }
}
