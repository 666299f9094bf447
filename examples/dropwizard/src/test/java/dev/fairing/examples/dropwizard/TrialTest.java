package dev.fairing.examples.dropwizard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.Java;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The real bin/fairing trial on real services. The rounds are far too short to say anything of speed. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class TrialTest {
    private static final String BRIEFLY = "--rounds 2 --duration 400ms --warmup 1s --connections 4";

    @TempDir
    Path folder;

    private Process tool;

    private void start(String options, Class<?> service, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "../../bin/fairing",
                "trial",
                "--html",
                folder.resolve("trial.html").toString()));
        command.addAll(List.of(options.split(" ", -1)));
        // A script in between, as many services have. The folder marks the processes of this test.
        command.addAll(List.of("--", "sh", "-c", "\"$@\"; exit $?", "sh"));
        command.addAll(Java.command("-Dtest=" + folder));
        command.addAll(List.of(arguments).subList(1, arguments.length));
        command.addAll(List.of(service.getName(), "server", arguments[0]));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("out").toFile());
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        tool = builder.start();
    }

    private String output() throws IOException {
        return Files.readString(folder.resolve("out"));
    }

    private String finish(int status) throws Exception {
        assertThat(tool.waitFor()).as(output()).isEqualTo(status);
        assertThat(running()).isEmpty();
        return output();
    }

    private List<ProcessHandle> running() {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains("-Dtest=" + folder))
                .toList();
    }

    private String file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    @AfterEach
    void stop() {
        tool.destroyForcibly();
        running().forEach(ProcessHandle::destroyForcibly);
    }

    @Test
    void theExampleGivesTheSameRepliesAndEveryFigure() throws Exception {
        start("--mix mix.yml " + BRIEFLY, HelloWorldApplication.class, "production.yml");
        assertThat(finish(0))
                .startsWith("Two copies of the service will run")
                .contains(
                        "The replies are the same",
                        "1 of 1 route gave a successful reply",
                        ", Fairing saves",
                        "Flat out,",
                        "header x-request-id (varies",
                        "not fully warm",
                        "remaining CPU goes",
                        "the HTTP server")
                .containsPattern("by name +CPU +[\\d.]+ [um]s \\(.+ to .+\\)")
                .containsPattern("GET /hello-world +direct +\\d+");
        assertThat(folder.resolve("trial.html"))
                .content()
                .contains("The replies are the same", "class=\"bar\"")
                .doesNotContain("NaN", "<script");
    }

    @Test
    void aPlantedDifferenceIsFoundARouteIsAdvisedForTheCacheAndItsOwnPortsAreLeftAlone() throws Exception {
        try (ServerSocket taken = new ServerSocket(0)) {
            String config = file(
                    "config.yml",
                    "server:\n  applicationContextPath: /shop\n  adminContextPath: /ops\n  applicationConnectors: [{type: http, port: %d, useServerHeader: true}]\n  adminConnectors: [{type: http, port: %<d}]"
                            .formatted(taken.getLocalPort()));
            String log = IntStream.range(0, 60)
                    .mapToObj(i -> "10.0.0.1 - - [29/Dec/2026:10:00:%02d +0000] \"GET %s HTTP/1.1\" 200 5\n"
                            .formatted(
                                    i / 12,
                                    List.of("/shop/price", "/shop/packed", "/healthcheck")
                                            .get(i % 3)))
                    .collect(Collectors.joining());
            start("--log " + file("access.log", log) + " " + BRIEFLY, PlantedApplication.class, config);
            assertThat(finish(1))
                    .contains(
                            "The replies differ",
                            "$.price differs",
                            "/shop/price",
                            "$.work (varies",
                            "Only errors were compared for GET /healthcheck",
                            "left out of the measuring",
                            "No request reached 1 of 3 routes",
                            "What to change for a faster lane",
                            "PlantedApplication$Shop.price")
                    .containsPattern("GET /shop/packed +compression +\\S+ [um]s +(9\\d|8\\d|100)%")
                    .contains(
                            "For compression, in GET /shop/packed",
                            "-Dfairing.cache=Shop#packed=1s\n",
                            "Shop#price is left out, as its replies vary")
                    .containsPattern("GET /shop/legacy +jersey +not reached")
                    .doesNotContain("header server", "requests failed");
        }
    }

    @Test
    void aServiceThatDoesNotStartShowsWhy() throws Exception {
        start("--mix mix.yml", PlantedApplication.class, file("config.yml", "sevrer: {}"));
        assertThat(finish(1))
                .contains(
                        "Unrecognized field at: sevrer",
                        "The stock copy of the service did not start: it ended with status 1");
    }

    @Test
    void aLoginThatWasForgottenProvesNothingAndGivesNoSpeedUp() throws Exception {
        start(
                "--log " + file("access.log", "- [t] \"GET /application/private HTTP/1.1\" 200 5"),
                PlantedApplication.class,
                file("config.yml", "server: {type: simple}"));

        assertThat(finish(1))
                .contains("Nothing was proved.", "401", "-H", "Nothing was measured.")
                .doesNotContain("saves");
    }

    private void startAndAwaitLoad(String config) throws IOException {
        start(
                "--mix " + file("mix.yml", "- path: /application/legacy"),
                PlantedApplication.class,
                file("config.yml", config));
        await().atMost(Duration.ofSeconds(90)).until(() -> output().contains("Warming up") || !tool.isAlive());
        assertThat(running()).as(output()).hasSizeGreaterThanOrEqualTo(4);
    }

    @Test
    void ctrlCStopsBothCopiesAndReportsWhatIsKnown() throws Exception {
        startAndAwaitLoad("server: {type: simple}");
        // SIGTERM runs the same hook as SIGINT, which a background shell has its children ignore.
        tool.toHandle().destroy();
        assertThat(finish(143))
                .contains("The replies are the same", "interrupted before it had measured", "GET /application/legacy");
    }

    @Test
    void theCopiesEndByThemselvesIfTheToolIsKilled() throws Exception {
        startAndAwaitLoad("server: {applicationContextPath: /application}");
        tool.destroyForcibly().waitFor();
        await().atMost(Duration.ofSeconds(60)).until(() -> running().isEmpty());
    }
}
