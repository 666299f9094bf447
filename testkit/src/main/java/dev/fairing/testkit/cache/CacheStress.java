package dev.fairing.testkit.cache;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Clients of several users and tenants read and write at once, in both codings, while the clock moves and a small cache
 * evicts. Each reply must be whole, be its caller's, show every write that had been answered, and be within its time.
 *
 * <p>The seed fixes each client's requests, though not how they interleave. {@code -Dseed} and {@code -Drequests} give another run.
 */
final class CacheStress {
    private static final int CLIENTS = 6;
    private static final int REQUESTS = Integer.getInteger("requests", 1000);
    private static final long LIFE = SECONDS.toNanos(5);

    private final long seed;
    private final AtomicLong clock = new AtomicLong();
    private final Stock stock = new Stock(clock);
    private final Guard guard = new Guard();

    /** The newest version that a client has been told is committed. */
    private final AtomicLong acknowledged = new AtomicLong();

    private final LongAdder reads = new LongAdder();
    private final LongAdder unchanged = new LongAdder();

    /** A reply is its owner, the version of the data, the time, and padding. */
    @Path("/stock")
    @Produces(MediaType.TEXT_PLAIN)
    public static final class Stock {
        final AtomicLong committed = new AtomicLong();
        final LongAdder calls = new LongAdder();
        private final AtomicLong clock;

        Stock(AtomicLong clock) {
            this.clock = clock;
        }

        @GET
        @Path("own/{item}")
        public String own(@PathParam("item") int item, @Context SecurityContext security) {
            return read(security.getUserPrincipal().getName() + "@" + Guard.TENANT.get(), item);
        }

        @GET
        @Path("shared/{item}")
        public Response shared(@PathParam("item") int item, @Context HttpHeaders headers) {
            return Response.ok(read(headers.getHeaderString("X-Language"), item))
                    .header(HttpHeaders.VARY, "X-Language")
                    .build();
        }

        private String read(String owner, int item) {
            calls.increment();
            String state = owner + "/" + item + " " + committed.get() + " " + clock.get() + " ";
            // Lets a write or a second miss overtake this one.
            LockSupport.parkNanos(20_000);
            return state + padding(item);
        }

        /** The response filter commits it. */
        @POST
        public void write() {}

        static String padding(int item) {
            return "x".repeat(10 + item * item * 3000);
        }
    }

    CacheStress(long seed) {
        this.seed = seed;
        guard.committing = stock.committed::incrementAndGet;
    }

    void run(CachingHost host) throws InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
        try (CachingHost.Server server =
                host.start("Stock#own=5s,Stock#shared=5s:shared", "96KiB", clock::get, stock, guard)) {
            SplittableRandom seeds = new SplittableRandom(seed);
            List<Future<?>> clients = Stream.generate(seeds::split)
                    .limit(CLIENTS)
                    .<Future<?>>map(random -> threads.submit(() -> act(host, server.port(), random)))
                    .toList();
            for (Future<?> client : clients) {
                client.get();
            }
        } finally {
            threads.shutdownNow();
        }
        assertThat(stock.calls.sum()).as("calls of the methods").isBetween(reads.sum() / 20, reads.sum() * 9 / 10);
        assertThat(unchanged.sum()).as("304s").isPositive();
    }

    private void act(CachingHost host, int port, SplittableRandom random) {
        // For each target, the last body and tag that this client was sent.
        Map<String, String> copies = new HashMap<>();
        Map<String, String> tags = new HashMap<>();
        try (RawClient client = new RawClient(port)) {
            for (int i = 0; i < REQUESTS; i++) {
                int choice = random.nextInt(300);
                if (choice < 2) {
                    long before = stock.committed.get();
                    assertThat(client.send(RawClient.request("POST /stock", ""))
                                    .read()
                                    .status())
                            .isEqualTo(204);
                    acknowledged.accumulateAndGet(before + 1, Math::max);
                } else if (choice < 3) {
                    long version = stock.committed.incrementAndGet();
                    host.drop(Stock.class);
                    acknowledged.accumulateAndGet(version, Math::max);
                } else if (choice < 15) {
                    clock.addAndGet(random.nextLong(LIFE / 2));
                } else {
                    read(client, random, tags, copies);
                }
            }
        }
    }

    private void read(RawClient client, SplittableRandom random, Map<String, String> tags, Map<String, String> copies) {
        boolean shared = random.nextBoolean();
        int item = random.nextInt(3);
        String user = "user" + random.nextInt(2);
        String tenant = "tenant" + random.nextInt(2);
        String language = shared ? "language" + random.nextInt(2) : "any";
        boolean gzip = random.nextBoolean();
        String target = (shared ? "/stock/shared/" : "/stock/own/") + item;
        List<String> headers = new ArrayList<>(List.of(
                "Authorization: " + user,
                "X-Tenant: " + tenant,
                "X-Language: " + language,
                "traceparent: " + random.nextInt()));
        if (gzip) {
            headers.add("Accept-Encoding: gzip");
        }
        // The tag may be that of another user's reply, which must not count as this one's.
        String tag = tags.get(target);
        if (tag != null && random.nextBoolean()) {
            headers.add("If-None-Match: " + tag);
        }
        long oldestVersion = acknowledged.get();
        long asked = clock.get();
        RawReply reply = client.send(RawClient.request("GET " + target, null, headers.toArray(String[]::new)))
                .read();
        reads.increment();

        String described = "seed " + seed + ": " + target + " " + headers;
        assertThat(reply.status()).as(described).isIn(200, 304);
        if (reply.status() == 304) {
            unchanged.increment();
            assertThat(reply.header("ETag")).as(described).isEqualTo(tag);
        } else {
            assertThat(reply.header("Content-Encoding")).as(described).isEqualTo(gzip && item > 0 ? "gzip" : null);
            tags.put(target, reply.header("ETag"));
            copies.put(target, ReplyCacheContract.textOf(reply));
        }
        String[] parts = requireNonNull(copies.get(target)).split(" ", -1);
        assertThat(parts[0]).as(described).isEqualTo((shared ? language : user + "@" + tenant) + "/" + item);
        assertThat(Long.parseLong(parts[1])).as(described).isGreaterThanOrEqualTo(oldestVersion);
        assertThat(asked - Long.parseLong(parts[2])).as(described).isLessThan(LIFE);
        assertThat(parts[3]).as(described).isEqualTo(Stock.padding(item));
    }
}
