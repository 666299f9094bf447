package dev.fairing.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.requests.Secrets;
import dev.fairing.requests.address.Endpoint;
import dev.fairing.requests.address.Url;
import dev.fairing.requests.client.Body;
import dev.fairing.requests.client.Client;
import dev.fairing.requests.client.Reply;
import dev.fairing.requests.log.AccessLog;
import dev.fairing.requests.mix.MixFile;
import dev.fairing.testkit.ScriptedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two servers whose every byte is chosen here. */
class VerifierTest {
    @TempDir
    Path folder;

    private final List<String> rules = new ArrayList<>();
    private boolean writes;

    private Verification verify(String mix, ScriptedServer.Script baseline, ScriptedServer.Script candidate)
            throws IOException {
        Client.Settings settings =
                new Client.Settings(Endpoint.Trust.JDK, List.of(), mix.contains("stream") ? 0.5 : 20);
        try (ScriptedServer first = new ScriptedServer(baseline);
                ScriptedServer second = new ScriptedServer(candidate);
                Client toFirst = new Client(Url.parse(first.address()), settings);
                Client toSecond = new Client(Url.parse(second.address()), settings)) {
            return new Verifier(
                            toFirst,
                            toSecond,
                            new Verifier.Options(writes, 1e6, 4, 200, new IgnoreRules(rules)),
                            new Secrets(true),
                            new CompletableFuture<>())
                    .run(
                            mix.contains(" HTTP/1.1")
                                    ? new AccessLog(Files.writeString(folder.resolve("access.log"), mix))
                                    : MixFile.read(Files.writeString(folder.resolve("mix.yml"), mix), Map.of()),
                            (done, compared, different) -> {});
        }
    }

    private static List<String> places(List<Verification.Group> groups) {
        return groups.stream().map(group -> group.place() + " " + group.what()).toList();
    }

    private static String host(String head) {
        return head.replaceFirst("(?s).*Host: (\\S+).*", "$1");
    }

    @Test
    void framingOrderAndEachServersAddressAreNoDifference() throws IOException {
        Verification result = verify(
                "- path: /a",
                (number, head) -> ScriptedServer.reply(
                        200,
                        "Date: a\r\nVary: A\r\nVary: B\r\nKeep-Alive: 5\r\nLocation: http://" + host(head) + "/x\r\n",
                        "{\"a\":1,\"b\":\"" + host(head) + "\"}"),
                (number, head) -> {
                    String body = "{ \"b\": \"" + host(head) + "\", \"a\": 1 }";
                    return "HTTP/1.1 200 Fine\r\nlocation: http://" + host(head)
                            + "/x\r\nvary: A, B\r\nConnection: X-Hop\r\nX-Hop: 1\r\nTransfer-Encoding: chunked\r\n\r\n"
                            + Integer.toHexString(body.length()) + "\r\n" + body + "\r\n0\r\n\r\n";
                });
        assertThat(result.same()).isTrue();
        assertThat(result.ignored())
                .map(Verification.Group::place)
                .containsExactlyInAnyOrder("header location", "header x-hop", "$.b");
    }

    @Test
    void aDifferenceInACompressedBodyIsFoundBesideNoiseAndGrouped() throws IOException {
        Function<String, ScriptedServer.Script> server = price -> (number, head) -> ScriptedServer.gzipped(
                "X-Id: " + UUID.randomUUID() + "\r\n",
                "{\"id\":\"" + UUID.randomUUID() + "\",\"items\":[{\"price\":1},{\"price\":"
                        + (head.startsWith("GET /1") ? price : "2") + "}]}");
        Verification result = verify(
                "{values: {n: 1..12}, requests: [{name: item, path: '/${n}'}]}",
                server.apply("19.90"),
                server.apply("19.9"));
        assertThat(result.compared()).isEqualTo(12);
        assertThat(result.different()).isEqualTo(4);
        assertThat(result.differences())
                .singleElement()
                .satisfies(group -> assertThat(List.of(
                                group.place(), group.baseline(), group.candidate(), group.requests(), group.names()))
                        .containsExactly("$.items[*].price", "19.90", "19.9", 4L, List.of("item")));
        assertThat(result.ignored()).map(Verification.Group::place).containsExactlyInAnyOrder("header x-id", "$.id");
    }

    @Test
    void aClockThatIsOffAndTicksEachSecondIsNoise() throws IOException {
        Function<Integer, ScriptedServer.Script> server = offset -> (number, head) ->
                ScriptedServer.reply(200, "", "{\"now\":" + (Instant.now().getEpochSecond() + offset) + "}");
        Verification result =
                verify("{values: {n: 1..30}, requests: [path: '/${n}']}", server.apply(0), server.apply(60));
        assertThat(result.differences()).isEmpty();
        assertThat(result.ignored()).map(Verification.Group::place).containsOnly("$.now");
    }

    @Test
    void writesAreLeftOutOrSentOnceToEachServerInTheirOrder() throws IOException {
        List<String> heard = Collections.synchronizedList(new ArrayList<>());
        ScriptedServer.Script candidate = (number, head) -> {
            heard.add(head.substring(0, head.indexOf(" HTTP")));
            return head.startsWith("DELETE")
                    ? ScriptedServer.CLOSE
                    : ScriptedServer.reply(200, "X-Id: c" + number + "\r\n", "");
        };
        AtomicInteger baselineWrites = new AtomicInteger();
        ScriptedServer.Script baseline = (number, head) -> {
            baselineWrites.addAndGet(head.startsWith("GET") ? 0 : 1);
            return ScriptedServer.reply(200, "X-Id: b" + number + "\r\n", "");
        };
        String mix = "[{path: /a}, {method: POST, path: /b}, {path: /a}, {method: DELETE, path: /c}]";
        Verification reads = verify(mix, baseline, candidate);
        assertThat(heard).containsExactly("GET /a");
        assertThat(reads.notes()).anyMatch(note -> note.contains("write were left out: 2"));
        heard.clear();
        writes = true;
        Verification all = verify(mix, baseline, candidate);
        assertThat(heard).containsExactly("GET /a", "POST /b", "GET /a", "DELETE /c");
        assertThat(baselineWrites).hasValue(2);
        assertThat(places(all.differences()))
                .containsExactly("status differs: 200 against the connection closed without a reply");
    }

    @Test
    void eachServerGetsItsOwnLoginWhichNoReportShows() throws IOException {
        BiFunction<String, String, ScriptedServer.Script> server =
                (token, word) -> (number, head) -> head.startsWith("GET /in")
                        ? ScriptedServer.reply(200, "", token)
                        : ScriptedServer.reply(
                                head.contains("Bearer " + token) ? 200 : 401,
                                "Set-Cookie: sid=" + token + "; Path=/" + word + "\r\n",
                                "you are " + token + ", " + word);
        Verification result = verify(
                "{login: {path: /in, take: {t: $}}, requests: [{path: '/a?api_key=hush&keyword=k', headers: {Authorization: 'Bearer ${t}'}}]}",
                server.apply("first-ticket", "a"),
                server.apply("other-ticket", "b"));
        assertThat(result.statuses()).containsOnlyKeys("200");
        assertThat(places(result.differences())).containsExactlyInAnyOrder("header set-cookie differs", "body differs");
        assertThat(result.toString())
                .doesNotContain("-ticket", "hush")
                .contains("keyword=k", "sid=***; Path=/b", "'Authorization: '\"$AUTHORIZATION\"");
    }

    @Test
    void repliesThatProveNothingAreNotCalledTheSame() throws IOException {
        ScriptedServer.Script refusing = (number, head) ->
                head.startsWith("GET /torn") ? ScriptedServer.CLOSE : ScriptedServer.reply(401, "", "");
        Verification result = verify("[{status: 200}, {path: /torn}]", refusing, refusing);
        assertThat(result.same()).isFalse();
        assertThat(result.unchecked()).hasSize(2);
        assertThat(verify("- path: /a", refusing, refusing).routes().onlyErrors())
                .containsExactly("GET /a");
        assertThat(verify("- method: POST", refusing, refusing).same()).isFalse();
    }

    @Test
    void anEndlessStreamIsComparedByItsHead() throws IOException {
        ScriptedServer.Script stream = (number, head) -> "HTTP/1.1 200 OK\r\n\r\ndata: " + number;
        Verification result = verify("- path: /stream", stream, stream);
        assertThat(result.same()).isTrue();
        assertThat(places(result.ignored())).containsExactly("body both have " + Reply.ENDLESS);
    }

    @Test
    void aBodyTooLargeToKeepIsStillComparedToItsEnd() throws IOException {
        String start = "x".repeat(Body.MAX_KEPT + 10);
        String first = ScriptedServer.gzipped("", start + "a");
        String second = ScriptedServer.gzipped("", start + "b");
        assertThat(verify("- path: /", (number, head) -> first, (number, head) -> second)
                        .different())
                .isOne();
    }

    @Test
    void theUsersRulesAreListedWhetherTheyWereNeededOrNot() throws IOException {
        rules.addAll(List.of("HEADER:x-node*", "$..built", "$.nodes[*].load", "text:v\\d+", "$.absent"));
        Function<Integer, ScriptedServer.Script> server = n -> (number, head) -> ScriptedServer.reply(
                200,
                "X-Node-" + n + ": a\r\n",
                "{\"a\":{\"built\":{\"at\":%d}},\"nodes\":[{\"load\":%<d}],\"say\":\"I am v%<d\",\"rebuilt\":%<d}"
                        .formatted(n));
        Verification result = verify("- path: /", server.apply(1), server.apply(2));
        assertThat(places(result.differences())).containsExactly("$.rebuilt differs");
        assertThat(result.ignored()).hasSize(5);
        assertThat(result.notes()).containsExactly("The rule --ignore $.absent was never needed.");
    }

    private static String logged(String... pathsAndStatuses) {
        return Stream.of(pathsAndStatuses)
                .map(each -> "- [t] \"GET " + each.replace(" ", " HTTP/1.1\" ") + " 1\n")
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 403, 302, 404, 500})
    void serversThatBothFailWhatTheLogSaysSucceededProveNothing(int status) throws IOException {
        ScriptedServer.Script server =
                (number, head) -> ScriptedServer.reply(head.startsWith("GET /open") ? 200 : status, "", "");
        Verification result = verify(logged("/open 200", "/a/1 200", "/b 200"), server, server);

        assertThat(result.verdict()).isEqualTo(Verification.Verdict.NOTHING_PROVED);
        assertThat(result.doubts()).singleElement().asString().contains(Integer.toString(status));
    }

    @Test
    void theSameSaysHowManyRoutesWereAtWorkAndNeedsMostOfTheLog() throws IOException {
        ScriptedServer.Script server =
                (number, head) -> ScriptedServer.reply(head.startsWith("GET /gone") ? 404 : 200, "", "");
        String log = logged("/a/1 200", "/a/2 200", "/b 200", "/gone 404");

        assertThat(VerifyReport.of(verify(log, server, server), Url.parse("a"), Url.parse("b"))
                        .toText())
                .contains("The replies are the same, for 4 requests. 2 of 3 routes gave a successful reply.");
        assertThat(verify(log + "?\n".repeat(5), server, server).verdict())
                .isEqualTo(Verification.Verdict.NOTHING_PROVED);
    }

    @Test
    void aBaselineThatSometimesFailsExcusesOnlyACandidateThatSometimesWorks() throws IOException {
        IntFunction<ScriptedServer.Script> worksEvery =
                nth -> (number, head) -> ScriptedServer.reply(number % nth == nth - 1 ? 200 : 500, "", "");

        assertThat(verify("- path: /a", worksEvery.apply(4), worksEvery.apply(5))
                        .same())
                .isTrue();
        assertThat(places(verify("- path: /a", worksEvery.apply(4), worksEvery.apply(1000))
                        .differences()))
                .containsExactly("status differs: 200 against 500");
    }

    @Test
    void aPlaceThatIsKnownToBeAClockStillHasToLookLikeOne() throws IOException {
        Function<Integer, ScriptedServer.Script> server = factor -> (number, head) -> ScriptedServer.reply(
                200,
                "",
                "{\"now\":" + (Instant.now().getEpochSecond() + factor) * (head.startsWith("GET /9") ? factor : 1)
                        + "}");

        assertThat(verify("{values: {n: 1..9}, requests: [path: '/${n}']}", server.apply(1), server.apply(1000))
                        .different())
                .isOne();
    }

    @Test
    void theLengthInAReplyToHeadIsCompared() throws IOException {
        IntFunction<ScriptedServer.Script> server =
                length -> (number, head) -> "HTTP/1.1 200 OK\r\nContent-Length: " + length + "\r\n\r\n";

        assertThat(places(verify("- method: HEAD", server.apply(5), server.apply(0))
                        .differences()))
                .containsExactly("header content-length differs");
    }
}
