package dev.fairing.load.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.load.generator.Generator;
import dev.fairing.load.generator.Stub;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Mix;
import dev.fairing.requests.address.Endpoint;
import dev.fairing.requests.address.Url;
import dev.fairing.requests.client.Client;
import dev.fairing.requests.mix.MixFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a mix adds to a run, on real sockets. */
class MixedLoadTest {
    private static final Pace PACE = new Pace(2_000, 0, 0.5, 5, 4, 2);

    @TempDir
    Path folder;

    private Measurement load(Url url, String text) throws IOException {
        Mix mix = MixFile.read(Files.writeString(folder.resolve("mix.yml"), text), Map.of());
        try (Client client = new Client(url, new Client.Settings(Endpoint.Trust.JDK, List.of(), 5))) {
            return Stub.load(
                    new HttpProtocol(client.use(mix.values()), mix, 0),
                    PACE,
                    new Generator.Observer() {},
                    new CompletableFuture<>());
        }
    }

    @Test
    void eachEntryIsDrawnByWeightCheckedAndTimedApart() throws IOException {
        try (Stub stub = new Stub((number, head) ->
                head.startsWith("GET /gone") ? Stub.reply(404, "", "") : Stub.gzipped("", "a kettle"))) {
            Measurement run = load(stub.url(), """
                    - {name: right, contains: kettle, weight: 7}
                    - {name: wrong, contains: teapot}
                    - {path: /gone, status: [404, 410]}
                    - {name: found, status: 404}
                    """);
            assertThat(run.entries())
                    .map(entry -> entry.name() + " " + (entry.ok() > 0) + " " + (entry.failed() > 0))
                    .containsExactly(
                            "right true false", "wrong false true", "GET /gone true false", "found false true");
            assertThat(run.entries().get(0).latencyMillis().count()).isBetween(620L, 780L);
            assertThat(run.entries().stream()
                            .mapToLong(entry -> entry.latencyMillis().count())
                            .sum())
                    .isEqualTo(run.scheduled());
            assertThat(run.causes())
                    .containsOnlyKeys("a body without the expected text from wrong", "status 200 from found");
        }
    }

    @Test
    void theLoginIsSentOnceAndValuesAreDrawnForEachRequest() throws IOException {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        try (Stub stub = new Stub((number, head) -> {
            seen.add(head.replaceAll("(?s) HTTP.*?(X: [^\n]*).*| HTTP.*", " $1"));
            return number == 0
                    ? Stub.reply(200, "Set-Cookie: id=c; Path=/\r\nTicket: h\r\n", "{\"a\": [{\"t\": \"b\"}]}")
                    : Stub.OK;
        })) {
            Measurement run = load(stub.url(), """
                    values: {n: 1..3}
                    login: {path: /in, take: {b: '$.a[0].t', c: 'cookie:id', h: 'header:ticket'}}
                    requests: [{path: '/${n}', headers: {X: '${b}${c}${h}'}}]
                    """);
            assertThat(seen).containsExactlyInAnyOrder("GET /in ", "GET /1 X: bch", "GET /2 X: bch", "GET /3 X: bch");
            assertThat(stub.requests).hasValue(run.ok() + 1);
            assertThatThrownBy(() -> load(stub.url(), "{login: {take: {t: $.token}}, requests: [{}]}"))
                    .hasMessageContaining("has no $.token");
        }
    }

    @Test
    void aHeaderCannotForgeAnother() throws IOException {
        try (Stub stub = new Stub((number, head) -> head.contains("Y: b") ? Stub.reply(500, "", "") : Stub.OK)) {
            assertThatThrownBy(() -> load(stub.url(), "- headers: {X: \"a\\r\\nY: b\"}"))
                    .isInstanceOf(ToolException.class);
            // The bad row is nearly always first drawn during the run, and now and then by the check before it.
            Files.writeString(folder.resolve("x.csv"), "x\n\"a\r\nY: b\"\n" + "fine\n".repeat(199));
            try {
                assertThat(load(stub.url(), "{values: {v: x.csv}, requests: [headers: {X: '${v.x}'}]}")
                                .statuses())
                        .containsOnlyKeys("200");
            } catch (ToolException beforeTheRun) {
                assertThat(beforeTheRun).hasMessageContaining("Cannot send");
            }
        }
    }
}
