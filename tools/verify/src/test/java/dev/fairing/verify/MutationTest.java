package dev.fairing.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.content.coding.Coding;
import dev.fairing.requests.Check;
import dev.fairing.requests.Entry;
import dev.fairing.requests.Leftovers;
import dev.fairing.requests.Mix;
import dev.fairing.requests.Request;
import dev.fairing.requests.Secrets;
import dev.fairing.requests.Values;
import dev.fairing.requests.address.Endpoint;
import dev.fairing.requests.address.Url;
import dev.fairing.requests.client.Client;
import dev.fairing.standalone.FairingServer;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import dev.fairing.testkit.ScriptedServer;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Takes the replies of a real server, as they come over the wire, and changes one thing in each. The change must be found,
 * with and without noise around it. With no change, the noise alone must not be taken for one.
 */
class MutationTest {
    private static final int SEEDS = 12;

    /** A reply's head without its framing, and its body before any compression. */
    private record Wire(String head, String body) {}

    private record Mutation(String name, UnaryOperator<Wire> change, UnaryOperator<String> onPackedBody) {}

    @jakarta.ws.rs.Path("/orders/{seed}")
    public static final class Orders {
        public record Line(String sku, BigDecimal price, int quantity, long checkedAt) {}

        public record Order(
                String trace,
                long now,
                String updated,
                String customer,
                boolean paid,
                List<Line> lines,
                List<Integer> visits) {}

        private final AtomicLong calls = new AtomicLong();

        @GET
        @Produces("application/json")
        public Response get(@PathParam("seed") int seed, @QueryParam("noise") boolean noise) {
            long call = noise ? calls.incrementAndGet() : 0;
            Random steady = new Random(seed);
            Random varying = new Random(call * 7919);
            long now = 1_767_078_000_000L + 37 * call;
            List<Line> lines = new ArrayList<>(IntStream.range(0, 3 + steady.nextInt(5))
                    .mapToObj(n -> new Line(
                            "sku-" + n, BigDecimal.valueOf(110 + 10L * steady.nextInt(900), 2), 15 + n, now + n))
                    .toList());
            Collections.rotate(lines, (int) call);
            Order order = new Order(
                    new UUID(varying.nextLong(), varying.nextLong()).toString(),
                    now,
                    Instant.ofEpochMilli(now).toString(),
                    "Zoë Ward",
                    true,
                    lines,
                    Collections.nCopies(4 + (int) (call % 3), 1));
            return Response.ok(order)
                    .header("X-Request-Id", String.format("%016x", varying.nextLong()))
                    .header("Cache-Control", "private, max-age=60")
                    .header("Set-Cookie", "theme=light")
                    .header("Set-Cookie", "theme=dark")
                    .build();
        }
    }

    private static Mutation inHead(String name, String regex, String with) {
        return new Mutation(name, wire -> new Wire(wire.head.replaceAll(regex, with), wire.body), packed -> packed);
    }

    private static Mutation inBody(String name, String regex, String with) {
        return new Mutation(
                name,
                wire -> new Wire(wire.head, wire.body.replaceAll(regex.replace('`', '"'), with.replace('`', '"'))),
                packed -> packed);
    }

    private static final List<Mutation> MUTATIONS = List.of(
            inHead("another status", " 200 ", " 203 "),
            inHead("a lost header", "(?i)Cache-Control.*\r\n", ""),
            inHead("an extra header", "(?i)(Cache-Control)", "X-New: 1\r\n$1"),
            inHead("another header", "max-age=60", "max-age=600"),
            inHead("cookies of one name in another order", "light(\r\n.*)dark", "dark$1light"),
            inHead("an id that is none", "(?i)(X-Request-Id: )\\w+", "$1null"),
            inHead("another media type", "application/json", "text/json"),
            inBody("a lost field", "`paid`:true,", ""),
            inBody("an extra field", "`paid`", "`owed`:null,`paid`"),
            inBody("another truth", "true", "false"),
            inBody("another type", "true", "`true`"),
            inBody("a field twice", "`paid`", "`paid`:false,`paid`"),
            inBody("a lost accent", "Zo.. ", "Zoe "),
            inBody("a lost zero", "(`price`:\\d+\\.\\d)0", "$1"),
            inBody("an exponent", "`quantity`:15", "`quantity`:1.5e1"),
            inBody("one other number", "`quantity`:16", "`quantity`:17"),
            inBody("no prices", "`price`:[\\d.]+", "`price`:0"),
            inBody("another text inside the list", "sku-1", "sku-9"),
            inBody("seconds for milliseconds", "(`now`:\\d{10})\\d{3}", "$1"),
            inBody("seconds inside the list", "(`checkedAt`:\\d{10})\\d{3}", "$1"),
            inBody("a time without its zone", "Z`,`customer", "`,`customer"),
            inBody("the epoch", "`updated`:`\\d{4}", "`updated`:`1970"),
            inBody("an empty id", "`trace`:`[^`]*`", "`trace`:``"),
            inBody("an empty list", "`visits`:\\[[^]]*", "`visits`:["),
            inBody("a lost element", "`lines`:\\[\\{[^}]*},", "`lines`:["),
            inBody("a body that is cut", "]}$", ""),
            inBody("a byte order mark", "^", "\u00ef\u00bb\u00bf"),
            inBody("UTF-16", "(.)", "\0$1"),
            new Mutation("gzip without its trailer", wire -> wire, packed -> packed.substring(0, packed.length() - 8)),
            new Mutation(
                    "gzip with a wrong checksum",
                    wire -> wire,
                    packed -> packed.substring(0, packed.length() - 8) + "wrong!!!"));

    private static final Mutation NONE = new Mutation("nothing", wire -> wire, packed -> packed);

    private static FairingServer real;

    @BeforeAll
    static void start() {
        real = FairingServer.builder()
                .host("127.0.0.1")
                .port(0)
                .adminPort(0)
                .register(new Orders())
                .start();
    }

    @AfterAll
    static void stop() {
        real.close();
    }

    /** Passes a request on to the real server. Its query names the mutation. */
    private static String relay(String head, boolean mutates) {
        String target = head.split(" ", 3)[1];
        int index = Integer.parseInt(target.replaceFirst(".*mutation=(-?\\d+).*", "$1"));
        Mutation mutation = mutates && index >= 0 ? MUTATIONS.get(index) : NONE;
        RawReply reply = RawClient.call(real.port(), "GET " + target, null);
        StringBuilder lines = new StringBuilder(reply.statusLine() + "\r\n");
        reply.headers()
                .forEach((name, values) -> values.stream()
                        .filter(value -> !name.matches("(?i)content-length|connection"))
                        .forEach(value -> lines.append(name + ": " + value + "\r\n")));
        Wire wire = mutation.change.apply(new Wire(lines.toString(), new String(reply.bytes(), ISO_8859_1)));
        String packed = mutation.onPackedBody.apply(
                new String(Coding.GZIP.encode(wire.body.getBytes(ISO_8859_1), Coding.Effort.EACH_REPLY), ISO_8859_1));
        return wire.head + "Content-Encoding: gzip\r\nContent-Length: " + packed.length() + "\r\n\r\n" + packed;
    }

    private static Verification verify(boolean noise, IntStream mutations) throws IOException {
        List<Entry> entries = mutations
                .boxed()
                .flatMap(index -> IntStream.range(0, SEEDS).mapToObj(seed -> {
                    Request request = new Request(
                            "GET",
                            "/orders/" + seed + "?noise=" + noise + "&mutation=" + index,
                            List.of(),
                            new byte[0]);
                    return new Entry(
                            index < 0 ? NONE.name : MUTATIONS.get(index).name,
                            "GET",
                            1,
                            Check.USUAL,
                            false,
                            (server, values) -> request);
                }))
                .toList();
        Client.Settings settings = new Client.Settings(Endpoint.Trust.JDK, List.of(), 20);
        try (ScriptedServer first = new ScriptedServer((number, head) -> relay(head, false));
                ScriptedServer second = new ScriptedServer((number, head) -> relay(head, true));
                Client baseline = new Client(Url.parse(first.address()), settings);
                Client candidate = new Client(Url.parse(second.address()), settings)) {
            return new Verifier(
                            baseline,
                            candidate,
                            new Verifier.Options(false, 1e6, 16, 1, new IgnoreRules(List.of())),
                            new Secrets(),
                            new CompletableFuture<>())
                    .run(new Mix(entries, Values.NONE, new Leftovers("", 0)), (done, compared, different) -> {});
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyMutationIsFoundEveryTimeAndNoiseNever(boolean noise) throws IOException {
        Verification mutated = verify(noise, IntStream.range(0, MUTATIONS.size()));

        assertThat(mutated.differences().stream().flatMap(group -> group.names().stream()))
                .containsAll(MUTATIONS.stream().map(Mutation::name).toList());
        assertThat(mutated.different()).isEqualTo((long) SEEDS * MUTATIONS.size());
        assertThat(verify(noise, IntStream.of(-1)).differences()).isEmpty();
    }
}
