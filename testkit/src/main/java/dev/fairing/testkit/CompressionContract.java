package dev.fairing.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.NonBlocking;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** What the compression feature does on every host. A subclass serves {@link Texts} with a body limit of 1 MB. */
public abstract class CompressionContract {
    protected static final String GZIP = "Accept-Encoding: gzip";
    protected static final String TEXT =
            IntStream.range(0, 30_000).mapToObj(Integer::toString).collect(Collectors.joining(" "));

    protected abstract int port();

    /** The resource of these tests. */
    @Path("texts")
    @Produces(MediaType.TEXT_PLAIN)
    public static class Texts {
        private final AtomicInteger version = new AtomicInteger();
        private final Semaphore proceed = new Semaphore(0);

        @GET
        public Response text(
                @QueryParam("n") @DefaultValue("5000") int n,
                @QueryParam("type") @DefaultValue("text/plain") String type,
                @QueryParam("cache") String cache) {
            return Response.ok(TEXT.substring(0, n).getBytes(UTF_8), type)
                    .header("Cache-Control", cache)
                    .header("Content-Length", n)
                    .build();
        }

        @GET
        @Path("loop")
        @NonBlocking
        public String loop(@QueryParam("n") int n) {
            return TEXT.substring(0, n);
        }

        @GET
        @Path("tagged")
        public Response tagged(@Context Request request) {
            EntityTag tag = new EntityTag("v" + version.get());
            return requireNonNullElse(
                            request.evaluatePreconditions(tag),
                            Response.ok(TEXT).tag(tag))
                    .header("Vary", "Origin")
                    .build();
        }

        @PUT
        @Path("tagged")
        public Response change(@Context Request request) {
            Response.ResponseBuilder refusal = request.evaluatePreconditions(new EntityTag("v" + version.get()));
            version.addAndGet(refusal == null ? 1 : 0);
            return requireNonNullElse(refusal, Response.noContent()).build();
        }

        @DELETE
        @Path("tagged")
        public Response delete(@Context Request request) {
            return change(request);
        }

        @GET
        @Path("lines")
        public StreamingOutput lines() {
            return out -> {
                // Dropwizard holds back the first 8 KiB of any reply, flushed or not.
                out.write((TEXT + "\nfirst\n").getBytes(UTF_8));
                out.flush();
                proceed.acquireUninterruptibly();
                out.write("last\n".getBytes(UTF_8));
            };
        }

        @POST
        @Path("lines")
        public void proceed() {
            proceed.release();
        }

        @GET
        @Path("torn")
        public StreamingOutput torn() {
            return out -> {
                try (out) {
                    out.write(TEXT.getBytes(UTF_8));
                    out.flush();
                    throw new IllegalStateException("expected by a test");
                }
            };
        }

        @POST
        public String count(InputStream body) throws IOException {
            return Long.toString(body.transferTo(OutputStream.nullOutputStream()));
        }
    }

    protected final RawReply get(String target, String... headers) {
        return RawClient.call(port(), "GET /texts" + target, null, headers);
    }

    public static String gunzip(byte[] packed) throws IOException {
        return new String(new GZIPInputStream(new ByteArrayInputStream(packed)).readAllBytes(), UTF_8);
    }

    public static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(plain);
        }
        return packed.toByteArray();
    }

    private HttpURLConnection open(String target) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) URI.create("http://127.0.0.1:" + port() + "/texts" + target)
                .toURL()
                .openConnection();
        connection.setReadTimeout(60_000);
        connection.setRequestProperty("Accept", "*/*");
        return connection;
    }

    protected final String upload(String coding, byte[] body) throws IOException {
        HttpURLConnection connection = open("");
        connection.setDoOutput(true);
        connection.setRequestProperty("Content-Type", "text/plain");
        connection.setRequestProperty("Content-Encoding", coding);
        connection.getOutputStream().write(body);
        int status = connection.getResponseCode();
        return status + " "
                + new String(
                        (status == 200 ? connection.getInputStream() : connection.getErrorStream()).readAllBytes(),
                        UTF_8);
    }

    @Test
    void aReplyOfAnySizeInflatesToItselfOnAWorkerOrTheLoop() throws IOException {
        for (int size : List.of(1024, 8191, 8192, 40_000, TEXT.length())) {
            for (String route : List.of("", "/loop")) {
                RawReply reply = get(route + "?n=" + size, GZIP);
                assertThat(reply.headers().get("Content-Encoding")).containsExactly("gzip");
                assertThat(gunzip(reply.bytes())).isEqualTo(TEXT.substring(0, size));
            }
        }
    }

    @Test
    void whatIsSmallUnlistedOrNotAcceptedStaysPlain() {
        assertThat(List.of(
                        get("?n=200", GZIP),
                        get("/loop?n=200", GZIP),
                        get("?type=image/png", GZIP),
                        get("?type=text/event-stream", GZIP),
                        get("?cache=no-transform", "Accept-Encoding: br"),
                        get("", "Accept-Encoding: gzip;q=0"),
                        get("")))
                .allSatisfy(reply -> {
                    assertThat(reply.header("Content-Encoding")).isNull();
                    assertThat(reply.text()).startsWith("0 1 2 ");
                });
    }

    @Test
    void everyVariantAndEvery304VariesAndKeepsTheResourcesOwnVary() {
        for (String coding : List.of(GZIP, "Accept-Encoding: identity")) {
            RawReply fresh = get("/tagged", coding);
            RawReply again = get("/tagged", coding, "If-None-Match: " + fresh.header("ETag"));
            assertThat(again.status()).isEqualTo(304);
            assertThat(again.header("ETag")).isEqualTo(fresh.header("ETag"));
            assertThat(List.of(fresh, again))
                    .allSatisfy(
                            reply -> assertThat(String.valueOf(reply.headers().get("Vary")))
                                    .contains("Origin", "Accept-Encoding"));
        }
    }

    @Test
    void theTagOfACompressedReplyIsItsOwnAndWorksForWrites() {
        for (String method : List.of("PUT", "DELETE")) {
            String tag = get("/tagged", GZIP).header("ETag");
            assertThat(tag).startsWith("\"").isNotEqualTo(get("/tagged").header("ETag"));
            assertThat(get("/tagged", "If-None-Match: " + tag).status()).isEqualTo(200);
            assertThat(RawClient.call(port(), method + " /texts/tagged", "", "If-Match: " + tag)
                            .status())
                    .isEqualTo(204);
            assertThat(RawClient.call(port(), method + " /texts/tagged", "", "If-Match: " + tag)
                            .status())
                    .isEqualTo(412);
            assertThat(get("/tagged", GZIP, "If-None-Match: " + tag).status()).isEqualTo(200);
        }
    }

    @Test
    void aFlushedLineCanBeDecodedBeforeTheStreamEnds() throws IOException {
        HttpURLConnection connection = open("/lines");
        connection.setRequestProperty("Accept-Encoding", "gzip");
        try (InputStream in = new GZIPInputStream(connection.getInputStream())) {
            assertThat(new String(in.readNBytes(TEXT.length() + 7), UTF_8)).endsWith("\nfirst\n");
            RawClient.call(port(), "POST /texts/lines", "");
            assertThat(new String(in.readAllBytes(), UTF_8)).isEqualTo("last\n");
        }
    }

    @Test
    void aStreamThatFailsDoesNotLookWhole() {
        assertThatThrownBy(() -> get("/torn", GZIP)).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void aBodyIsInflatedUpToTheLimit() throws IOException {
        assertThat(upload("gzip", gzip(new byte[1_000_000]))).isEqualTo("200 1000000");
        assertThat(upload("gzip", gzip(new byte[1_000_001]))).startsWith("413 ").contains("1000000 bytes");
        assertThat(upload("compress", new byte[9])).startsWith("415 ").contains("gzip");
    }
}
