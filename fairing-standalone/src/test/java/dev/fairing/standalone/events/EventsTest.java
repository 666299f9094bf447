package dev.fairing.standalone.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.NonBlocking;
import dev.fairing.standalone.ServerTest;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.ServiceUnavailableException;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.sse.OutboundSseEvent;
import jakarta.ws.rs.sse.Sse;
import jakarta.ws.rs.sse.SseBroadcaster;
import jakarta.ws.rs.sse.SseEventSink;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored")
class EventsTest extends ServerTest {
    private static final String LARGE = "x".repeat(64 * 1024);

    record Point(int x, int y) {}

    @Path("/")
    @Produces(MediaType.SERVER_SENT_EVENTS)
    public static class Feed {
        final BlockingQueue<SseEventSink> sinks = new LinkedBlockingQueue<>();
        final BlockingQueue<Throwable> failures = new LinkedBlockingQueue<>();

        @Context
        Sse sse;

        @GET
        @Path("open")
        public void open(@Context SseEventSink sink) {
            sinks.add(sink);
        }

        @GET
        @Path("echo")
        public void echo(@QueryParam("text") String text, @Context SseEventSink sink) {
            try (sink) {
                sink.send(sse.newEventBuilder()
                        .comment(text)
                        .name(text)
                        .id(text)
                        .data(text)
                        .build());
            }
        }

        @GET
        @Path("count")
        public void count(@QueryParam("to") int to, @Context SseEventSink sink) {
            try (sink) {
                for (int i = 0; i < to; i++) {
                    sink.send(sse.newEvent(LARGE));
                }
            } catch (IllegalStateException e) {
                failures.add(e);
            }
        }

        @GET
        @Path("loop")
        @NonBlocking
        public void loop(@QueryParam("to") int to, @Context SseEventSink sink) {
            CompletionStage<?> last = CompletableFuture.completedFuture(null);
            for (int i = 0; i < to && !sink.isClosed(); i++) {
                last = sink.send(sse.newEvent(LARGE));
            }
            last.whenComplete((unused, failure) -> {
                if (failure != null) {
                    failures.add(failure);
                }
                sink.close();
            });
        }

        @GET
        @Path("refuse")
        public void refuse(@Context SseEventSink sink) {
            try (sink) {
                throw new ServiceUnavailableException(3L);
            }
        }

        @GET
        @Path("break")
        public void breakOff(@Context SseEventSink sink) {
            sink.send(sse.newEvent("first"));
            throw new IllegalArgumentException("expected by a test");
        }

        @GET
        @Path("ping")
        @Produces(MediaType.TEXT_PLAIN)
        public String ping() {
            return "pong";
        }
    }

    private final Feed feed = new Feed();

    private RawClient connect(String target) {
        return new RawClient(server.port()).send(RawClient.request("GET " + target, null));
    }

    private RawClient subscribe(SseBroadcaster broadcaster) throws InterruptedException {
        RawClient client = connect("/open");
        broadcaster.register(feed.sinks.take());
        return client;
    }

    /** The lines of a body, as they arrive. */
    private static BlockingQueue<String> linesOf(RawClient client, RawReply head) {
        BlockingQueue<String> lines = new LinkedBlockingQueue<>();
        StringBuilder line = new StringBuilder();
        CompletableFuture.runAsync(
                () -> client.readBody(head, new OutputStream() {
                    @Override
                    public void write(int b) {
                        if (b != '\n') {
                            line.append((char) b);
                        } else if (!line.isEmpty()) {
                            lines.add(line.toString());
                            line.setLength(0);
                        }
                    }
                }),
                task -> new Thread(task).start());
        return lines;
    }

    private static String body(RawClient client, RawReply head) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        client.readBody(head, body);
        return body.toString(UTF_8);
    }

    @Test
    void theHeadAndEachEventGoOutAtOnceAndFiltersRunOnce() throws Exception {
        AtomicInteger runs = new AtomicInteger();
        serve(feed, (ContainerResponseFilter)
                (request, reply) -> reply.getHeaders().add("Run", runs.incrementAndGet()));
        try (RawClient client = connect("/open")) {
            RawReply head = client.readHead();
            assertThat(head.header("Content-Type")).isEqualTo("text/event-stream");
            assertThat(head.header("Run")).isEqualTo("1");
            SseEventSink sink = feed.sinks.take();
            BlockingQueue<String> lines = linesOf(client, head);
            for (String word : List.of("one", "two")) {
                sink.send(feed.sse.newEvent(word)).toCompletableFuture().get();
                assertThat(lines.take()).isEqualTo("data: " + word);
            }
            sink.close();
            assertThat(sink.isClosed()).isTrue();
            assertThatThrownBy(() -> sink.send(feed.sse.newEvent("late"))).isInstanceOf(IllegalStateException.class);
            assertThat(runs).hasValue(1);
        }
    }

    @Test
    void dataGoesThroughItsWriterAndAnUnwritableEventLeavesTheStreamOpen() throws Exception {
        serve(feed);
        try (RawClient client = connect("/open")) {
            SseEventSink sink = feed.sinks.take();
            OutboundSseEvent.Builder point = feed.sse.newEventBuilder().data(new Point(1, 2));
            assertThat(sink.send(point.build())).isCompletedExceptionally();
            sink.send(point.mediaType(MediaType.APPLICATION_JSON_TYPE)
                    .reconnectDelay(50)
                    .build());
            sink.send(feed.sse
                    .newEventBuilder()
                    .data("Köln")
                    .mediaType(MediaType.TEXT_PLAIN_TYPE.withCharset("UTF-16"))
                    .build());
            sink.close();
            assertThat(client.read().text()).isEqualTo("retry: 50\ndata: {\"x\":1,\"y\":2}\n\ndata: Köln\n\n");
            assertThat(client.send(RawClient.request("GET /ping", null)).read().text())
                    .isEqualTo("pong");
        }
    }

    @Test
    void textWithLineEndsForgesNoField() {
        serve(feed);
        Random random = new Random(1);
        List<String> pieces = List.of("\r", "\n", "\r\n", "id: 7", "data:", " ", "é", ":");
        for (int round = 0; round < 200; round++) {
            String text = random.ints(random.nextInt(8), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            String stream = call("GET /echo?text=" + URLEncoder.encode(text, UTF_8), null)
                    .text();

            String oneLine = text.replaceAll("[\r\n]", " ");
            List<String> lines = List.of(text.split("\r\n|\r|\n", -1));
            assertThat(stream)
                    .isEqualTo(": " + String.join("\n: ", lines) + "\nevent: " + oneLine + "\nid: " + oneLine
                            + "\ndata: " + String.join("\ndata: ", lines) + "\n\n");
        }
    }

    @Test
    void aFailureIsMappedBeforeTheFirstEventAndTearsTheStreamAfterIt() {
        serve(feed);
        RawReply refused = call("GET /refuse", null);
        assertThat(refused.status()).isEqualTo(503);
        assertThat(refused.header("Retry-After")).isEqualTo("3");
        try (RawClient client = connect("/break")) {
            RawReply head = client.readHead();
            assertThat(head.status()).isEqualTo(200);
            assertThatThrownBy(() -> body(client, head)).isInstanceOf(UncheckedIOException.class);
        }
    }

    @Test
    void aHeadRequestOrAFiltersOwnReplyClosesTheSink() throws Exception {
        serve(feed, (ContainerResponseFilter) (request, reply) -> {
            if (request.getHeaderString("Deny") != null) {
                reply.setStatus(403);
                reply.setEntity("no");
            }
        });
        assertThat(call("HEAD /open", null).status()).isEqualTo(200);
        await().until(feed.sinks.take()::isClosed);
        assertThat(get("/open", "Deny: 1")).isEqualTo("403 no");
        await().until(feed.sinks.take()::isClosed);
    }

    @Test
    void aWorkerThatSendsFasterThanItsClientReadsLosesNothing() {
        serve(feed);
        try (RawClient client = connect("/count?to=500")) {
            assertThat(client.readBody(client.readHead(), OutputStream.nullOutputStream()))
                    .isEqualTo(500L * (LARGE.length() + 8));
        }
    }

    @Test
    void anEventLoopQueuesUpToTheBoundAndNeverWaits() throws Exception {
        builder.eventLoops(1);
        serve(feed);
        assertThat(call("GET /loop?to=50", null).bytes()).hasSize(50 * (LARGE.length() + 8));
        try (RawClient stalled = connect("/loop?to=100000")) {
            assertThat(feed.failures.take()).hasMessageContaining("behind");
            assertThat(get("/ping")).isEqualTo("200 pong");
            assertThatThrownBy(stalled::read).isInstanceOf(UncheckedIOException.class);
        }
    }

    @Test
    void aStalledSubscriberIsDroppedAndHoldsUpNoOther() throws Exception {
        serve(feed);
        SseBroadcaster broadcaster = feed.sse.newBroadcaster();
        broadcaster.onError((sink, failure) -> feed.failures.add(failure));
        try (RawClient stalled = subscribe(broadcaster);
                RawClient quick = subscribe(broadcaster)) {
            BlockingQueue<String> lines = linesOf(quick, quick.readHead());
            for (int i = 0; i < 2000 && feed.failures.isEmpty(); i++) {
                broadcaster.broadcast(feed.sse.newEvent(i + "\n" + "y".repeat(16_000)));
                assertThat(lines.take()).isEqualTo("data: " + i);
                lines.take();
            }
            assertThat(feed.failures)
                    .singleElement()
                    .satisfies(failure -> assertThat(failure).hasMessageContaining("behind"));
            assertThatThrownBy(stalled::read).isInstanceOf(UncheckedIOException.class);
        }
    }

    @Test
    void stalledSubscribersHoldNoWorkerAndMissNothing() throws Exception {
        builder.maxWorkers(1).writeTimeout(Duration.ofHours(1));
        serve(feed);
        SseBroadcaster broadcaster = feed.sse.newBroadcaster();
        try (RawClient stalled = subscribe(broadcaster)) {
            RawReply head = stalled.readHead();
            // The socket's buffers come first, so events are sent until one stays unwritten.
            int sent = 0;
            for (boolean written = true; written; sent++) {
                CompletableFuture<?> event =
                        broadcaster.broadcast(feed.sse.newEvent(LARGE)).toCompletableFuture();
                assertThat(get("/ping")).isEqualTo("200 pong");
                written = event.thenApply(unused -> true)
                        .completeOnTimeout(false, 300, TimeUnit.MILLISECONDS)
                        .get();
            }
            assertThat(get("/ping")).isEqualTo("200 pong");
            broadcaster.close();
            assertThat(body(stalled, head).lines().filter(line -> !line.isEmpty()))
                    .hasSize(sent);
        }
    }

    @Test
    void aStopEndsSubscriptionsAndLetsOtherStreamsFinish() throws Exception {
        builder.shutdownGracePeriod(Duration.ofHours(1));
        serve(feed);
        SseBroadcaster broadcaster = feed.sse.newBroadcaster();
        CompletableFuture<Void> stopped;
        try (RawClient subscriber = subscribe(broadcaster);
                RawClient other = connect("/open")) {
            SseEventSink sink = feed.sinks.take();
            broadcaster.broadcast(feed.sse.newEvent("before"));
            stopped = CompletableFuture.runAsync(server::close, task -> new Thread(task).start());
            assertThat(subscriber.read().text()).isEqualTo("data: before\n\n");
            sink.send(feed.sse.newEvent("after"));
            sink.close();
            assertThat(other.read().text()).isEqualTo("data: after\n\n");
        }
        stopped.get();
    }

    @Test
    void eventsFromManyThreadsArriveWholeAndInEachThreadsOrder() throws Exception {
        serve(feed);
        SseBroadcaster broadcaster = feed.sse.newBroadcaster();
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try (RawClient client = connect("/open")) {
            SseEventSink sink = feed.sinks.take();
            broadcaster.register(sink);
            CompletableFuture.allOf(IntStream.range(0, 4)
                            .mapToObj(thread -> CompletableFuture.runAsync(
                                    () -> {
                                        for (int i = 0; i < 1000; i++) {
                                            OutboundSseEvent event = feed.sse.newEvent(thread + " " + i);
                                            if (i % 3 == 0) {
                                                sink.send(event);
                                            } else {
                                                broadcaster.broadcast(event);
                                            }
                                        }
                                    },
                                    threads))
                            .toArray(CompletableFuture<?>[]::new))
                    .thenRun(broadcaster::close);
            List<String> lines =
                    client.read().text().lines().filter(line -> !line.isEmpty()).toList();

            assertThat(lines).hasSize(4000);
            for (int thread = 0; thread < 4; thread++) {
                String prefix = "data: " + thread + " ";
                assertThat(lines.stream()
                                .filter(line -> line.startsWith(prefix))
                                .toList())
                        .isEqualTo(IntStream.range(0, 1000)
                                .mapToObj(i -> prefix + i)
                                .toList());
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void aBroadcasterThatClosesWithoutCascadingLeavesItsSinksOpen() throws Exception {
        serve(feed);
        SseBroadcaster broadcaster = feed.sse.newBroadcaster();
        try (RawClient client = connect("/open")) {
            SseEventSink sink = feed.sinks.take();
            broadcaster.register(sink);
            broadcaster.close(false);
            assertThatThrownBy(() -> broadcaster.broadcast(feed.sse.newEvent("late")))
                    .isInstanceOf(IllegalStateException.class);
            sink.send(feed.sse.newEvent("still"));
            sink.close();
            assertThat(client.read().text()).isEqualTo("data: still\n\n");
        }
    }

    @Test
    void eachSubscriberThatVanishesIsReportedOnce() throws Exception {
        builder.maxWorkers(2).idleTimeout(Duration.ofSeconds(1));
        serve(feed);
        SseBroadcaster broadcaster = feed.sse.newBroadcaster();
        Queue<SseEventSink> closed = new ConcurrentLinkedQueue<>();
        broadcaster.onClose(closed::add);
        broadcaster.onError((sink, failure) -> feed.failures.add(failure));
        Random random = new Random(2);
        for (int i = 0; i < 60; i++) {
            RawClient client = subscribe(broadcaster);
            if (random.nextBoolean()) {
                client.readHead();
            }
            for (int events = random.nextInt(3); events > 0; events--) {
                broadcaster.broadcast(feed.sse.newEvent(LARGE));
            }
            if (random.nextBoolean()) {
                client.reset();
            } else {
                client.close();
            }
        }
        await().until(() -> closed.size() == 60);
        assertThat(closed).doesNotHaveDuplicates().allMatch(SseEventSink::isClosed);
        assertThat(feed.failures).hasSize(60);
        assertThat(get("/ping")).isEqualTo("200 pong");
    }

    @Test
    void aClientThatVanishesFreesTheWorkerThatWasSendingToIt() throws Exception {
        builder.maxWorkers(1);
        serve(feed);
        for (int bytes = 0; bytes < 200_000; bytes = 2 * bytes + 1) {
            RawClient client = connect("/count?to=1000000");
            client.readHead();
            for (int i = 0; i < bytes; i++) {
                assertThat(client.isClosedByServer()).isFalse();
            }
            client.reset();
            assertThat(feed.failures.take()).hasMessageContaining("closed");
        }
        assertThat(get("/ping")).isEqualTo("200 pong");
    }

    @Path("bad")
    public static class Misplaced {
        @Context
        SseEventSink field;

        @GET
        public String both(@Context SseEventSink sink) {
            return "two replies";
        }
    }

    @Test
    void aSinkInAFieldOrBesideAResultIsRefusedAtStartUp() {
        assertThatThrownBy(() -> serve(Misplaced.class))
                .hasMessageContaining("Misplaced#field: an SseEventSink")
                .hasMessageContaining("Misplaced#both: its SseEventSink is its reply");
    }
}
