package dev.fairing.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.netty.Tls;
import dev.fairing.standalone.FairingServer;
import dev.fairing.standalone.ServerBuilder;
import dev.fairing.testkit.Keys;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

@Tag("thorough")
class LoadCommandTest {
    @TempDir
    Path folder;

    private final Recorder seen = new Recorder();
    private final ServerBuilder builder = FairingServer.builder()
            .host("127.0.0.1")
            .port(0)
            .withoutAdminPort()
            .withoutAccessLog()
            .register(seen);
    private FairingServer server;

    /** Answers every request, and keeps what it was. */
    @PreMatching
    public static class Recorder implements ContainerRequestFilter {
        final Queue<String> requests = new java.util.concurrent.ConcurrentLinkedQueue<>();
        volatile int status = 200;

        @Override
        public void filter(ContainerRequestContext request) throws IOException {
            requests.add(String.join(
                    " | ",
                    request.getMethod() + " "
                            + request.getUriInfo().getRequestUri().getRawPath(),
                    request.getHeaderString("Accept-Encoding"),
                    request.getHeaderString("Content-Type"),
                    request.getHeaderString("X-Team"),
                    new String(request.getEntityStream().readAllBytes(), UTF_8)));
            request.abortWith(Response.status(requests.size() % 10 == 0 ? status : 200)
                    .entity("packed")
                    .header("Content-Encoding", "br")
                    .build());
        }
    }

    private String serve() {
        server = builder.start();
        return "http://127.0.0.1:" + server.port();
    }

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void aRunIsSummedUpSavedAndLogged() throws IOException {
        Tool tool = Tool.load(
                serve() + "/a",
                "--json",
                folder.resolve("run.json"),
                "--hlog",
                folder.resolve("run.hlog"),
                "--slo",
                "p99=1m");
        assertThat(tool.status()).isZero();
        assertThat(tool.err()).isEmpty();
        assertThat(tool.out())
                .contains(
                        "20 scheduled, 20 ok, 0 failed",
                        "offered 100/s, achieved",
                        "br x 20",
                        "Send lag",
                        "Service time",
                        "Verdict:");
        assertThat(seen.requests).hasSize(20).containsOnly("GET /a | gzip, deflate, br, zstd | null | null | ");
        JsonNode json = new ObjectMapper().readTree(folder.resolve("run.json").toFile());
        assertThat(Stream.of("formatVersion", "scheduled", "ok", "failed")
                        .map(name -> json.get(name).asInt()))
                .containsExactly(1, 20, 20, 0);
        assertThat(Stream.of(
                        "/achievedRate",
                        "/latencyMillis/p50",
                        "/latencyMillis/p90",
                        "/latencyMillis/p99",
                        "/latencyMillis/max"))
                .allMatch(name -> json.at(name).asDouble() > 0);
        try (HistogramLogReader log =
                new HistogramLogReader(folder.resolve("run.hlog").toFile())) {
            assertThat(Stream.generate(log::nextIntervalHistogram)
                            .takeWhile(Objects::nonNull)
                            .mapToLong(each -> ((Histogram) each).getTotalCount())
                            .sum())
                    .isEqualTo(20);
        }
    }

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void curlsOptionsReachTheServerInEachProtocol(boolean tls, boolean http2) throws Exception {
        Keys keys = Keys.create(folder, "localhost");
        if (tls) {
            builder.tls(Tls.fromPem(keys.certificatePem(), keys.keyPem()));
        }
        String large = "ö\r\n".repeat(50_000);
        Path body = Files.writeString(folder.resolve("body"), large);
        Tool tool = Tool.load(
                tls ? serve().replace("http:", "https:") : serve(),
                "-X",
                "PUT",
                "-H",
                "X-Team: a b",
                "-d",
                "k=v",
                "-d",
                "@" + body,
                "--no-compression",
                "--http2=" + http2,
                "--cacert",
                keys.certificatePem());
        assertThat(tool.out())
                .as(tool.err())
                .contains((http2 ? "HTTP/2" : "HTTP/1.1") + (tls ? " over TLS," : ","), "20 ok");
        assertThat(seen.requests)
                .containsOnly("PUT / | identity | application/x-www-form-urlencoded | a b | k=v&" + large);
    }

    @Test
    void anUnknownCertificateIsRefusedUnlessInsecure() throws Exception {
        Keys keys = Keys.create(folder, "localhost");
        builder.tls(Tls.fromPem(keys.certificatePem(), keys.keyPem()));
        String url = serve().replace("http:", "https:");
        assertThat(Tool.load(url).err()).contains("TLS failed", "--cacert").hasLineCount(1);
        assertThat(Tool.load(url, "-k").status()).isZero();
    }

    @Test
    void aMixSendsEachOfItsRequestsWithTheCommonHeaders() throws IOException {
        Path mix = Files.writeString(
                folder.resolve("mix.yml"), "- path: /a\n- {path: /b, body: [1], headers: {x-team: own}}");
        Tool.run(
                "load",
                serve(),
                "--rate",
                500,
                "--duration",
                "200ms",
                "--mix",
                mix,
                "-H",
                "X-Team: all",
                "-H",
                "Accept-Encoding:");
        assertThat(seen.requests)
                .containsOnly("GET /a | null | null | all | ", "POST /b | null | application/json | own | [1]");
    }

    @Test
    void aFailureOrAMissedObjectiveExitsWith1UnlessTolerated() {
        String url = serve();
        assertThat(Tool.load(url, "--slo", "p50=1m,MAX=1us")).satisfies(tool -> {
            assertThat(tool.status()).isEqualTo(1);
            assertThat(tool.out()).contains("FAILED: max is").doesNotContain("FAILED: p50");
        });
        seen.status = 503;
        assertThat(Tool.load(url).status()).isEqualTo(1);
        assertThat(Tool.load(url, "--tolerance", "1%").status()).isEqualTo(1);
        assertThat(Tool.load(url, "--tolerance", "25%").status()).isZero();
    }

    @Test
    void flatOutItSaysThatItsLatenciesAreClosedLoop() {
        assertThat(Tool.run("load", serve(), "--duration", "200ms", "--connections", 2)
                        .out())
                .contains("flat out", "closed-loop");
    }

    @Test
    void profilingAnotherKindOfProcessLeavesItAlive() throws IOException {
        Process other = new ProcessBuilder("sleep", "600").start();
        try {
            assertThat(Tool.load(serve(), "--pid", other.pid(), "--profile").err())
                    .contains("needs a JVM");
            assertThat(other.isAlive()).isTrue();
        } finally {
            other.destroy();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            URL --rate 0                     | --rate is 0
            URL --rate 1,000                 | '1,000' is not like 1000
            URL --rate 20000k                | Give 0.001 to 10,000,000
            URL --duration 10                | not like 500ms
            URL --connections 0              | --connections is 0
            URL --slo p98=1ms                | no figure 'p98'
            URL --link 500mbps               | not like 500mbit
            URL --admin tokens://localhost   | which speaks HTTP
            URL --tolerance 0.1              | not like 1%
            URL --find-max                   | needs an objective
            URL --profile                    | needs --pid
            URL --pid 2147483000             | no process
            URL --admin URL                  | not Fairing's vitals page
            URL -H nocolon                   | 'Name: value'
            URL -X G(T                       | Cannot send
            URL -d @absent                   | no such file
            URL --json absent/run.json       | folder does not exist
            URL --json same --html same      | named twice
            URL --mix pom.xml -d a           | do not go with --mix
            ftp://127.0.0.1/                 | must start with http
            http://ada:secret@127.0.0.1/     | cannot hold a login
            """)
    void aWrongCommandLineGetsOneLineAndStatus2(String arguments, String message) {
        Tool tool = Tool.run((Object[]) ("load " + arguments.replace("URL", serve())).split(" ", -1));
        assertThat(tool.err()).contains(message).hasLineCount(1);
        assertThat(tool.status()).isEqualTo(2);
    }

    @Test
    void anyQuantityIsItsNumberTimesItsUnit() {
        SplittableRandom random = new SplittableRandom(11);
        for (int i = 0; i < 1_000; i++) {
            BigDecimal number = BigDecimal.valueOf(random.nextInt(1_000_000), random.nextInt(7));
            String text = number.toPlainString() + (random.nextBoolean() ? " " : "");
            assertThat(new Quantities.Seconds().convert(text + "MS"))
                    .isEqualTo(number.movePointLeft(3).doubleValue());
            assertThat(new Quantities.BitRate().convert(text + "Mbit/s"))
                    .isEqualTo(number.movePointRight(6).doubleValue());
            assertThatThrownBy(() -> new Quantities.Rate().convert("-" + text))
                    .isInstanceOf(TypeConversionException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "load",
                "compare",
                "precompress",
                "serve",
                "views",
                "views serve",
                "views publish",
                "views delete"
            })
    void eachCommandHasHelpWithAnExampleAndAVersion(String command) {
        assertThat(Tool.run((Object[]) (command + " --help").split(" ", -1)).out())
                .contains("Example", "  fairing " + command + " ");
        assertThat(Tool.run((Object[]) (command + " --version").split(" ", -1)).out())
                .matches("fairing \\d\\S+\\R");
    }
}
