package dev.fairing.testkit.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import jakarta.ws.rs.ext.WriterInterceptor;
import jakarta.ws.rs.ext.WriterInterceptorContext;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the reply cache does, over real sockets. One server serves all tests but those that change it for good. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ReplyCacheContract implements CachingHost {
    private static final String GZIP = "Accept-Encoding: gzip";

    private final Catalogue catalogue = new Catalogue();
    private final Guard guard = new Guard();
    private final AtomicLong clock = new AtomicLong();
    private final ExecutorService clients = Executors.newCachedThreadPool();
    private @Nullable Server server;

    private Server server() {
        if (server == null) {
            server = start(Catalogue.FLAG, "4MiB", clock::get, catalogue, new Catalogue.Other(), guard);
        }
        return server;
    }

    @BeforeEach
    void forget() {
        drop(Object.class);
        catalogue.calls.set(0);
        catalogue.writing = () -> {};
        guard.committing = () -> {};
        guard.implied = null;
    }

    @AfterAll
    void stop() {
        clients.shutdownNow();
        server().close();
    }

    private RawReply get(String path, String... headers) {
        return RawClient.call(server().port(), "GET /catalogue" + path, null, headers);
    }

    private String text(String path, String... headers) {
        RawReply reply = get(path, headers);
        assertThat(reply.status()).isEqualTo(200);
        return textOf(reply).strip();
    }

    /** The body, inflated if need be. */
    public static String textOf(RawReply reply) {
        try (InputStream bytes = new ByteArrayInputStream(reply.bytes())) {
            return new String(
                    ("gzip".equals(reply.header("Content-Encoding")) ? new GZIPInputStream(bytes) : bytes)
                            .readAllBytes(),
                    UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns when the write is over, which the next request on its connection waits for. */
    private int write(String target) {
        try (RawClient client = new RawClient(server().port())) {
            int status =
                    client.send(RawClient.request("POST " + target, "")).read().status();
            client.send(RawClient.request("POST /other", "")).read();
            return status;
        }
    }

    private RawReply admin(String methodAndTarget) {
        return RawClient.call(server().adminPort(), methodAndTarget, null);
    }

    private long figure(String target, String name) {
        Matcher found = Pattern.compile("\"" + target + "\",\\s*\"rule\"[^}]*\"" + name + "\" : (\\d+)")
                .matcher(admin("GET /fairing").text());
        assertThat(found.find()).isTrue();
        return Long.parseLong(found.group(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/headed", "/streamed", "/stage", "/suspended", "/counted", "/shelves/1"})
    void aReplyIsServedUntilItsTimeIsUp(String path) {
        assertThat(text(path)).isEqualTo("call 1");
        clock.addAndGet(SECONDS.toNanos(5) - 1);
        assertThat(text(path)).isEqualTo("call 1");
        clock.incrementAndGet();
        assertThat(text(path)).isEqualTo("call 2");
    }

    @Test
    void aRouteThatIsNotNamedIsNotCached() {
        assertThat(List.of(text("/plain"), text("/plain"))).containsExactly("call 1", "call 2");
    }

    @Test
    void aHitHasTheHeadersOfTheMissAndPassesEveryFilter() {
        String path = "/headed?h=X-Own:1&h=X-Own:2&h=Cache-Control:private";
        RawReply miss = get(path, "Authorization: eve");
        RawReply hit = get(path, "Authorization: eve");
        assertThat(hit.header("X-Reply")).isEqualTo(Integer.toString(Integer.parseInt(miss.header("X-Reply")) + 1));
        Stream.of(miss, hit)
                .forEach(reply -> reply.headers().keySet().removeAll(List.of("X-Reply", "Date", "X-Request-Id")));
        assertThat(hit.headers()).isEqualTo(miss.headers()).containsEntry("X-Own", List.of("1", "2"));
        assertThat(hit.text()).isEqualTo("call 1");
        guard.revoked.add("eve");
        assertThat(get(path, "Authorization: eve").summary()).isEqualTo("401 revoked");
    }

    @Test
    void usersTenantsAndUrisEachHaveTheirOwnReply() {
        for (int round = 0; round < 2; round++) {
            assertThat(text("", "Authorization: ann", "X-Tenant: a")).isEqualTo("[\"call 1\",\"ann\",\"a\"]");
            assertThat(text("", "Authorization: bob", "X-Tenant: a")).isEqualTo("[\"call 2\",\"bob\",\"a\"]");
            assertThat(text("", "Authorization: ann", "X-Tenant: b")).isEqualTo("[\"call 3\",\"ann\",\"b\"]");
            assertThat(text("?page=2", "Authorization: ann", "X-Tenant: a")).startsWith("[\"call 4\"");
            guard.implied = "cy";
            assertThat(text("")).isEqualTo("[\"call 5\",\"cy\",\"none\"]");
            guard.implied = null;
            assertThat(text("")).isEqualTo("[\"call 6\",\"nobody\",\"none\"]");
        }
    }

    @Test
    void traceIdsAndTheOrderOfHeadersDoNotMatter() {
        assertThat(text("/headed", "A: 1", "B: 2", "traceparent: 1", "X-Request-Id: 1"))
                .isEqualTo("call 1");
        assertThat(text("/headed", "b: 2", "A: 1", "traceparent: 2")).isEqualTo("call 1");
        assertThat(text("/headed", "A: 1", "B: 3")).isEqualTo("call 2");
        assertThat(text("/headed?h=Vary:X-Correlation-Id", "X-Correlation-Id: 1"))
                .isEqualTo("call 3");
        assertThat(text("/headed?h=Vary:X-Correlation-Id", "X-Correlation-Id: 2"))
                .isEqualTo("call 4");
    }

    @Test
    void aSharedReplyDependsOnlyOnWhatItsMethodDeclares() {
        assertThat(text("/prices", "Authorization: ann", "Cookie: session=1")).isEqualTo("call 1 null null");
        assertThat(text("/prices", "Authorization: bob", "Accept: application/json, */*;q=0.1"))
                .isEqualTo("call 1 null null");
        assertThat(text("/prices", "X-Currency: EUR")).isEqualTo("call 2 EUR null");
        assertThat(text("/prices", "Cookie: session=1; region=north")).isEqualTo("call 3 null north");
        assertThat(text("/prices", "Cookie: region=north; session=2")).isEqualTo("call 3 null north");
        for (int round = 0; round < 2; round++) {
            assertThat(get("/typed", "Accept: text/html").header("Content-Type"))
                    .startsWith("text/html");
            assertThat(get("/typed", "Accept: text/plain").header("Content-Type"))
                    .startsWith("text/plain");
        }
        assertThat(catalogue.calls).hasValue(5);
    }

    @Test
    void aSharedReplyHeedsTheVaryOfItsMethodAndOfAFilter() {
        for (int round = 0; round < 2; round++) {
            assertThat(text("/shared?h=Vary:Accept-Language", "Accept-Language: de"))
                    .isEqualTo("call 1");
            assertThat(text("/shared?h=Vary:Accept-Language", "Accept-Language: fr"))
                    .isEqualTo("call 2");
            assertThat(text("/shared?h=Vary:Accept-Language")).isEqualTo("call 3");
        }
        for (int round = 0; round < 2; round++) {
            assertThat(text("/shared", "X-Filter: vary", "X-Shop: a")).isEqualTo("call 4");
            assertThat(text("/shared", "X-Filter: vary", "X-Shop: b")).isEqualTo("call 5");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/headed?h=Set-Cookie:a=b, X: 1",
        "/headed, X-Filter: cookie",
        "'/headed?h=Cache-Control:max-age=1,No-Store', X: 1",
        "/shared?h=Cache-Control:private, X: 1",
        "/headed?h=Vary:*, X: 1",
        "/headed?status=203, X: 1",
        "/headed?status=404, X: 1",
        "/streamed?fail=true, X: 1",
        "/counted?total=7, X: 1",
        "/labelled, X: 1",
        "/headed, X-Filter: redact",
        "/headed, X-Filter: replace",
        "/headed, Range: bytes=0-1",
        "/headed, If-Match: *"
    })
    void theseRepliesAreNotKept(String path, String header) {
        get(path, header);
        get(path, header);
        assertThat(catalogue.calls).hasValue(2);
    }

    @Test
    void aGetWithABodyIsLeftToItsMethod() {
        for (String body : List.of("a", "b")) {
            RawClient.call(server().port(), "GET /catalogue/headed", body);
        }
        assertThat(catalogue.calls).hasValue(2);
    }

    @Test
    void aReplyPastOneMebibyteIsPassedThroughWhole() {
        for (int round = 0; round < 2; round++) {
            assertThat(get("/sized/1048576").text()).startsWith("call 1 ").hasSize(1 << 20);
            assertThat(textOf(get("/sized/1048577", GZIP)))
                    .startsWith("call " + (2 + round))
                    .hasSize((1 << 20) + 1);
        }
    }

    @Test
    void aGetAnswersAHeadButAHeadIsNotKept() {
        RawReply first = RawClient.call(server().port(), "HEAD /catalogue/sized/5000", null);
        assertThat(text("/sized/5000")).isEqualTo("call 2");
        try (RawClient client = new RawClient(server().port())) {
            RawReply hit = client.send(RawClient.request("HEAD /catalogue/sized/5000", null))
                    .readHead();
            assertThat(hit.header("Content-Length"))
                    .isEqualTo(first.header("Content-Length"))
                    .isEqualTo("5000");
            RawReply next = client.send(RawClient.request("GET /catalogue/sized/5000", null))
                    .read();
            assertThat(next.text()).startsWith("call 2 ");
            assertThat(next.header("ETag")).isEqualTo(hit.header("ETag"));
        }
    }

    @Test
    void eachCodingHasItsOwnTagAndGetsA304() {
        RawReply packed = get("/shared?pad=2000", GZIP);
        RawReply plain = get("/shared?pad=2000");
        assertThat(get("/shared?pad=2000", "Accept-Encoding: gzip;q=0").header("Content-Encoding"))
                .isNull();
        assertThat(plain.header("Content-Encoding")).isNull();
        assertThat(packed.header("ETag")).endsWith(".gz\"").isNotEqualTo(plain.header("ETag"));
        assertThat(packed.header("Vary")).containsIgnoringCase("Accept-Encoding");
        assertThat(textOf(packed)).isEqualTo(plain.text());
        assertThat(get("/shared?pad=2000", "If-None-Match: " + plain.header("ETag"))
                        .summary())
                .isEqualTo("304");
        assertThat(get("/shared?pad=2000", "If-None-Match: " + packed.header("ETag"))
                        .status())
                .isEqualTo(200);
        RawReply unchanged = get("/shared?pad=2000", GZIP, "If-None-Match: " + packed.header("ETag"));
        assertThat(unchanged.status() + unchanged.header("ETag")).isEqualTo(304 + packed.header("ETag"));
        assertThat(unchanged.header("X-Reply")).isNotNull();
        assertThat(catalogue.calls).hasValue(1);
        assertThat(get("/shared", GZIP).header("Content-Encoding"))
                .as("too short to compress")
                .isNull();
    }

    @Test
    void aMissCanGetA304() {
        String tag = get("/headed").header("ETag");
        forget();
        assertThat(get("/headed", "If-None-Match: " + tag).status()).isEqualTo(304);
        assertThat(text("/headed")).isEqualTo("call 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "W/"})
    void theApplicationsOwnTagStays(String weak) {
        String path = "/shared?pad=2000&h=ETag:" + weak + "%22v1%22";
        assertThat(get(path).header("ETag")).isEqualTo(weak + "\"v1\"");
        String packedTag = get(path, GZIP).header("ETag");
        assertThat(packedTag).matches(weak + "\"v1(--|~)gzip\"");
        assertThat(get(path, "If-None-Match: " + weak + "\"v1\"").status()).isEqualTo(304);
        RawReply unchanged = get(path, GZIP, "If-None-Match: " + packedTag);
        assertThat(unchanged.status() + unchanged.header("ETag")).isEqualTo(304 + packedTag);
        assertThat(get(path, "If-None-Match: \"v0\"").status()).isEqualTo(200);
        assertThat(catalogue.calls).hasValue(1);
    }

    @Test
    void aFilterStillReplacesAHitOrWrapsItsStream() {
        assertThat(text("/shared?pad=2000")).isEqualTo("call 1");
        assertThat(text("/shared?pad=2000", "X-Filter: capitals", GZIP)).isEqualTo("CALL 1");
        assertThat(text("/shared?pad=2000", "X-Filter: replace", GZIP)).isEqualTo("replaced");
    }

    @Test
    void aHeaderThatAFilterChangesInPlaceChangesForThatRequestAlone() {
        for (int missThenHit = 0; missThenHit < 2; missThenHit++) {
            RawReply amended = get("/dated", "X-Filter: amend");
            assertThat(amended.header("Cache-Control")).contains("max-age=1,", "X-Secret");
            assertThat(amended.header("Last-Modified")).isEqualTo("Thu, 01 Jan 1970 00:00:05 GMT");

            RawReply next = get("/dated");
            assertThat(next.summary()).isEqualTo("200 call 1");
            assertThat(requireNonNull(next.header("Cache-Control")).split(", "))
                    .containsExactlyInAnyOrder(
                            "no-cache=\"X-Reply\"",
                            "must-revalidate",
                            "proxy-revalidate",
                            "max-age=60",
                            "s-maxage=30",
                            "stale-if-error=9");
            assertThat(next.header("Last-Modified")).isEqualTo("Thu, 01 Jan 1970 00:00:00 GMT");
        }
    }

    @Test
    void aFilterThatWantsTheEntityOfAHitGetsTheMethodsOwn() {
        Catalogue own = new Catalogue();
        try (Server alone = start("Catalogue#sharedHeaded=1m:shared", "4MiB", clock::get, own, new Guard())) {
            assertThat(RawClient.call(alone.port(), "GET /catalogue/shared", null)
                            .summary())
                    .isEqualTo("200 call 1");
            assertThat(RawClient.call(alone.port(), "GET /catalogue/shared", null, "X-Filter: redact")
                            .summary())
                    .isEqualTo("200 hidden 2");
            assertThat(RawClient.call(alone.adminPort(), "GET /fairing", null).text())
                    .contains("a response filter reads the entity");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/catalogue, call 2",
        "/catalogue?status=303, call 2",
        "/catalogue?status=500, call 2",
        "/catalogue/shelves/1, call 2",
        "/catalogue?status=409, call 1",
        "/other, call 1"
    })
    void aWriteToTheClassDropsItsRepliesUnlessItIsRefused(String target, String next) {
        text("/headed");
        write(target);
        assertThat(List.of(text("/headed"), text("/headed"))).containsOnly(next);
    }

    @Test
    void aWriteThatTheLoginRefusesDropsNothing() {
        text("/headed");
        guard.revoked.add("mal");
        assertThat(RawClient.call(server().port(), "POST /catalogue", "", "Authorization: mal")
                        .status())
                .isEqualTo(401);
        assertThat(text("/headed")).isEqualTo("call 1");
    }

    @Test
    void nothingIsServedOrKeptWhileAFilterCommits() {
        text("/headed");
        List<String> meanwhile = new CopyOnWriteArrayList<>();
        guard.committing = () -> {
            guard.committing = () -> {};
            meanwhile.addAll(List.of(text("/headed"), text("/headed")));
        };
        assertThat(write("/catalogue")).isEqualTo(204);
        assertThat(meanwhile).containsExactly("call 2", "call 3");
        assertThat(text("/headed")).isEqualTo("call 4");
    }

    @Test
    void aWriteThatOutlivesItsTimeoutDropsWhenItIsDone() {
        assertThat(write("/catalogue/late")).isEqualTo(503);
        await().until(() -> text("/headed").equals(text("/headed")));
        String before = text("/headed");
        requireNonNull(catalogue.lateWrite.get()).resume("done");
        assertThat(text("/headed")).isNotEqualTo(before);
    }

    private CompletableFuture<Void> gate() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        catalogue.gates.add(gate);
        return gate;
    }

    private Future<RawReply> leader(String path, String... headers) {
        Future<RawReply> reply = clients.submit(() -> get(path, headers));
        await().pollInterval(5, MILLISECONDS)
                .untilAtomic(catalogue.calls, count -> assertThat(count).isEqualTo(1));
        return reply;
    }

    /** Returns when they all wait for the leader. */
    private List<Future<RawReply>> followers(int count, String path, String... headers) {
        List<Future<RawReply>> replies = Stream.generate(() -> clients.submit(() -> get(path, headers)))
                .limit(count)
                .toList();
        await().pollInterval(5, MILLISECONDS)
                .until(() -> catalogue.calls.get() > 1
                        || Thread.getAllStackTraces().values().stream()
                                        .filter(stack -> Stream.of(stack)
                                                .anyMatch(frame ->
                                                        frame.getClassName().endsWith(".Flight")))
                                        .count()
                                == count);
        return replies;
    }

    @Test
    void aReplyThatIsBeingComputedIsDroppedToo() throws Exception {
        CompletableFuture<Void> gate = gate();
        Future<RawReply> slow = leader("/gated");
        write("/catalogue");
        assertThat(text("/gated")).isEqualTo("call 2");
        gate.complete(null);
        assertThat(slow.get().text()).isEqualTo("call 1");
        assertThat(text("/gated")).isEqualTo("call 2");
    }

    @Test
    void aReplyAgesFromTheStartOfItsMethod() throws Exception {
        CompletableFuture<Void> gate = gate();
        Future<RawReply> slow = leader("/gated");
        clock.addAndGet(SECONDS.toNanos(5));
        gate.complete(null);
        assertThat(slow.get().text()).isEqualTo("call 1");
        assertThat(text("/gated")).isEqualTo("call 2");
    }

    @Test
    void requestsThatMissTogetherRunTheMethodOnce() throws Exception {
        CompletableFuture<Void> gate = gate();
        Future<RawReply> first = leader("/gated");
        List<Future<RawReply>> others = followers(8, "/gated");
        gate.complete(null);
        for (Future<RawReply> reply : others) {
            assertThat(reply.get().text()).isEqualTo(first.get().text()).isEqualTo("call 1");
        }
    }

    @Test
    void aRequestThatHasWaitedDoesNotTakeAReplyWhoseVaryRulesItOut() throws Exception {
        CompletableFuture<Void> gate = gate();
        Future<RawReply> first = leader("/regional", "X-Region: north");
        Future<RawReply> other = followers(1, "/regional", "X-Region: south").get(0);
        gate.complete(null);
        assertThat(List.of(first.get().text(), other.get().text())).containsExactly("call 1 north", "call 2 south");
    }

    @Test
    void nobodyIsStuckBehindAMethodThatFails() throws Exception {
        CompletableFuture<Void> gate = gate();
        Future<RawReply> first = leader("/gated");
        List<Future<RawReply>> others = followers(4, "/gated");
        gate.completeExceptionally(new IllegalStateException("The query has failed"));
        assertThat(first.get().status()).isEqualTo(500);
        for (Future<RawReply> reply : others) {
            assertThat(reply.get().status()).isEqualTo(200);
        }
    }

    @Test
    void nobodyIsStuckBehindAMethodThatHangs() throws Exception {
        CompletableFuture<Void> gate = gate();
        Future<RawReply> first = leader("/gated");
        for (Future<RawReply> reply : followers(4, "/gated")) {
            assertThat(reply.get().status()).isEqualTo(200);
        }
        assertThat(first).isNotDone();
        gate.complete(null);
        assertThat(first.get().text()).isEqualTo("call 1");
    }

    @Test
    void codeAndTheAdminTaskDropReplies() {
        text("/headed");
        drop(Catalogue.Other.class);
        assertThat(admin("POST /tasks/fairing-cache-drop?resource=Shelf").summary())
                .isEqualTo("200 Dropped the cached replies of: Shelf");
        assertThat(admin("POST /tasks/fairing-cache-drop?resource=Catalog").text())
                .contains("one of these classes: Catalogue, Shelf");
        assertThat(admin("POST /tasks/fairing-cache-drop?class=Catalogue").status())
                .isGreaterThanOrEqualTo(400);
        assertThat(admin("GET /tasks/fairing-cache-drop").status()).isEqualTo(405);
        assertThat(text("/headed")).isEqualTo("call 1");
        drop(Catalogue.class);
        assertThat(text("/headed")).isEqualTo("call 2");
        assertThat(admin("POST /tasks/fairing-cache-drop").status()).isEqualTo(200);
        assertThat(text("/headed")).isEqualTo("call 3");
    }

    @Test
    void theAdminPageCountsHitsMissesAndBytes() {
        long hits = figure("Catalogue#sized", "hits");
        long misses = figure("Catalogue#sized", "misses");
        IntStream.range(0, 3).forEach(i -> get("/sized/50000"));
        assertThat(figure("Catalogue#sized", "hits") - hits).isEqualTo(2);
        assertThat(figure("Catalogue#sized", "misses") - misses).isEqualTo(1);
        assertThat(figure("Catalogue#sized", "bytes")).isBetween(50_000L, 53_000L);
        assertThat(admin("GET /metrics").text())
                .containsPattern("fairing.cache.(Catalogue.sized.)?hits")
                .containsPattern("fairing.cache.(Catalogue.sized.)?bytes");
        clock.addAndGet(SECONDS.toNanos(10));
        assertThat(figure("Catalogue#sized", "bytes")).isZero();
    }

    @Test
    void aFloodOfDistinctUrlsStaysWithinTheBound() {
        try (RawClient client = new RawClient(server().port())) {
            for (int i = 0; i < 300; i++) {
                client.send(RawClient.request("GET /catalogue/sized/50000?" + i, null))
                        .read();
            }
        }
        assertThat(figure("Catalogue#sized", "bytes")).isBetween(3L << 20, 4L << 20);
        drop(Catalogue.class);
        assertThat(figure("Catalogue#sized", "bytes")).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "Catalog#list=5s, 'names Catalog#list, which is no GET method'",
        "Catalogue#write=5s, 'names Catalogue#write, which is no GET method'",
        "Catalogue#list=5s:shared, 'Catalogue#list: it is shared, but it or its class takes SecurityContext'",
        "Shelf#find=5s:shared, 'Shelf#find: it is shared, but the locator'"
    })
    void theStartStopsAtWhatCannotBeDone(String flag, String message) {
        assertThatThrownBy(() -> start(flag, "4MiB", clock::get, new Catalogue()))
                .hasStackTraceContaining(message);
    }

    @Test
    void theStartStopsAtAWriterInterceptor() {
        WriterInterceptor signing = new WriterInterceptor() {
            @Override
            public void aroundWriteTo(WriterInterceptorContext context) throws IOException {
                context.proceed();
            }
        };
        assertThatThrownBy(() -> start("Catalogue#list=5s", "4MiB", clock::get, new Catalogue(), signing))
                .hasStackTraceContaining("Catalogue#list: the writer interceptor");
    }

    @Test
    void everyReplyUnderStressIsOneThatTheMethodMayGiveItsCaller() throws Exception {
        new CacheStress(Long.getLong("seed", 26)).run(this);
    }
}
