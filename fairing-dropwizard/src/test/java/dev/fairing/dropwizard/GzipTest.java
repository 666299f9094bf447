package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.yamlWith;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import jakarta.servlet.http.HttpServletResponseWrapper;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded replies of every size, compared with stock's. The JDK's zlib inflates what libdeflate has compressed. */
class GzipTest extends ServiceTest {
    private static final String GZIP = "Accept-Encoding: gzip";
    private static final int[] SIZES = {1, 255, 256, 8191, 8192, 8193, 32_768, 65_536, 65_537, 300_000, (2 << 20) + 1};

    public record Page(List<String> lines, boolean fails) {
        public String getLast() {
            if (fails) {
                throw new IllegalStateException("planned");
            }
            return "last";
        }
    }

    @Path("/{lane: plain|filtered}")
    public static final class Replies {
        @GET
        public Response get(@QueryParam("seed") int seed, @QueryParam("size") int size, @QueryParam("as") String kind) {
            Random random = new Random(seed);
            String text = text(new Random(seed), size);
            Response.ResponseBuilder reply = Response.status(
                            List.of(200, 200, 200, 201, 404).get(seed % 5))
                    .type(kind.equals("bytes") && random.nextInt(4) == 0 ? "image/png" : "application/json")
                    .tag(random.nextBoolean() ? new EntityTag("v1", random.nextBoolean()) : null);
            return switch (kind) {
                case "text" -> reply.entity(text).build();
                case "bytes" -> reply.entity(text.getBytes(UTF_8)).build();
                case "measured" ->
                    reply.entity(text.getBytes(UTF_8))
                            .header("Content-Length", size)
                            .build();
                case "stream" ->
                    reply.entity((StreamingOutput) out -> writeInPieces(random, text.getBytes(UTF_8), out))
                            .build();
                default ->
                    reply.entity(new Page(List.of(text.split(" ", -1)), kind.equals("failing")))
                            .build();
            };
        }
    }

    private static String text(Random random, int size) {
        StringBuilder text = new StringBuilder();
        while (text.length() < size) {
            text.append("order")
                    .append(Integer.toString(random.nextInt(1 << random.nextInt(20)), 36))
                    .append(' ');
        }
        return text.substring(0, size);
    }

    private static void writeInPieces(Random random, byte[] bytes, OutputStream out) throws IOException {
        for (int done = 0; done < bytes.length; ) {
            int piece = 1 + random.nextInt(bytes.length - done);
            out.write(bytes, done, piece);
            done += piece;
            if (random.nextBoolean()) {
                out.flush();
            }
        }
    }

    private RunningService serve(Way way, String gzip) {
        return start(way, yamlWith("server", "gzip: {" + gzip + "}"), environment -> {
            environment.jersey().register(new Replies());
            filter(environment, "/filtered", (request, response, chain) -> {
                String then = String.valueOf(request.getHeader("Then"));
                chain.doFilter(request, then.equals("wrap") ? new HttpServletResponseWrapper(response) : response);
                switch (then) {
                    case "header" -> response.setHeader("Too-Late", "true");
                    case "add" -> response.getOutputStream().print("more");
                    case "flood" ->
                        response.getOutputStream()
                                .write(text(new Random(1), 3 << 20).getBytes(UTF_8));
                    case "flush" -> response.flushBuffer();
                    case "throw" -> throw new IllegalStateException("planned");
                    default -> {}
                }
            });
        });
    }

    /** Stock frames a long compressed reply in chunks, or with a length if it happens to be done in one write. */
    private static String outcome(Probe probe, RunningService service) {
        try {
            String reply = probe.replyFrom(service);
            return probe.line().contains("measured") && reply.contains("content-encoding")
                    ? reply.replaceAll("(content-length|transfer-encoding):.*\n", "")
                    : reply;
        } catch (UncheckedIOException torn) {
            return "torn";
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "syncFlush: true, minimumEntitySize: 10KiB"})
    void everyReplyHasStocksHeadersAndInflatesToStocksBody(String settings) {
        List<RunningService> services =
                Stream.of(Way.values()).map(way -> serve(way, settings)).toList();
        Random random = new Random(settings.length());
        for (int seed = 0; seed < 300; seed++) {
            int size = random.nextInt(3) == 0
                    ? 1 + random.nextInt(100_000)
                    : SIZES[random.nextInt(SIZES.length - (seed % 8 == 0 ? 0 : 1))];
            String kind = pick(random, "text", "bytes", "measured", "stream", "json", "json");
            // Whether a filter can still add to a stream, or fail it, depends on where its flushes fall.
            String then = size > 8192 && !kind.equals("stream") && !kind.equals("measured")
                    ? pick(random, "", "wrap", "header", "add", "flush", "throw", seed % 8 == 0 ? "flood" : "")
                    : pick(random, "", "wrap", "header");
            Probe probe = Probe.get(
                    pick(random, "/plain", "/filtered", "/filtered", "/filtered;bridged") + "?seed=" + seed + "&size="
                            + size + "&as=" + kind,
                    pick(random, GZIP, GZIP, GZIP, "Accept-Encoding: identity"),
                    "Then: " + then);
            String stocks = outcome(probe, services.get(0));
            for (RunningService service : services.subList(1, 3)) {
                String ours = outcome(probe, service);
                assertThat(abridged(ours)).as("%s on %s", probe, service.way).isEqualTo(abridged(stocks));
            }
        }
    }

    private static String abridged(String reply) {
        return reply.substring(0, Math.min(reply.length(), 400)) + reply.length() + " " + reply.hashCode();
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @ParameterizedTest
    @EnumSource(names = {"BUNDLE", "CONNECTOR"})
    void aLongEntityThatFailsAtItsEndIsTornAfterItsHead(Way way) {
        RunningService service = serve(way, "");
        for (String lane : List.of("/plain", "/filtered")) {
            for (String coding : List.of("gzip", "identity")) {
                try (RawClient client = new RawClient(service.port())) {
                    RawReply head = client.send(RawClient.request(
                                    "GET " + lane + "?seed=3&size=100000&as=failing",
                                    null,
                                    "Accept-Encoding: " + coding))
                            .readHead();
                    assertThat(head.header("Transfer-Encoding")).isEqualTo("chunked");
                    assertThatThrownBy(() -> client.readBody(head, OutputStream.nullOutputStream()))
                            .isInstanceOf(UncheckedIOException.class);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/plain", "/filtered", "/filtered;bridged"})
    void theDefaultLevelIsQuickAndNearStocksSizeAndAChosenLevelGivesStocksBytes(String path) {
        Map<String, RunningService> services = new LinkedHashMap<>();
        for (Way way : Way.values()) {
            services.put(way + " default", serve(way, ""));
            services.put(way + " chosen", serve(way, "deflateCompressionLevel: 2"));
        }
        for (int size : List.of(1400, 27_000, 400_000)) {
            Function<String, byte[]> body = name -> requireNonNull(services.get(name))
                    .get(path + "?seed=1&as=json&size=" + size, GZIP)
                    .bytes();
            byte[] stocks = body.apply("STOCK default");
            assertThat(stocks.length).isLessThan(size / 2);
            for (Way way : List.of(Way.BUNDLE, Way.CONNECTOR)) {
                assertThat(body.apply(way + " default"))
                        .isNotEqualTo(stocks)
                        .hasSizeLessThanOrEqualTo(stocks.length * 105 / 100);
                assertThat(body.apply(way + " chosen")).isEqualTo(body.apply("STOCK chosen"));
            }
        }
    }

    @Test
    @Tag("slow")
    void whereLibdeflateDoesNotLoadTheJdkCompresses() throws IOException {
        try (ChildService service = new ChildService(
                Way.CONNECTOR, folder, ChildService.YAML, List.of("-Djlibdeflate.library.path=" + folder))) {
            RawReply reply = RawClient.call(service.port, "GET /api/load/text", null, GZIP);

            assertThat(new GZIPInputStream(new ByteArrayInputStream(reply.bytes())))
                    .hasContent("text ".repeat(4000));
            assertThat(service.output()).contains("libdeflate does not load");
        }
    }
}
