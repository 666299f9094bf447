package dev.fairing.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.NonBlocking;
import dev.fairing.cache.Cached;
import dev.fairing.cache.ReplyCache;
import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.cache.rules.CacheFlags;
import dev.fairing.content.Compression;
import dev.fairing.netty.Tls;
import dev.fairing.testkit.Keys;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.cache.Catalogue;
import dev.fairing.testkit.cache.ReplyCacheContract;
import jakarta.validation.constraints.Size;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplyCacheTest extends ReplyCacheContract {
    @Path("/")
    public static class Annotated implements Described {
        private final AtomicInteger calls = new AtomicInteger();

        @Override
        @NonBlocking
        public @Size(max = 10) String find() {
            return "call " + calls.incrementAndGet();
        }

        @GET
        @Path("certificate")
        @Cached("1h")
        public String certificate() {
            return "call " + calls.incrementAndGet();
        }
    }

    public interface Described {
        @GET
        @Cached(value = "1h", shared = true)
        String find();
    }

    private static ServerBuilder builder() {
        return FairingServer.builder().host("127.0.0.1").port(0).adminPort(0).withoutAccessLog();
    }

    @Override
    public Server start(String flag, String size, LongSupplier clock, Object... components) {
        ServerBuilder builder = builder().register(new Compression());
        Stream.of(components).forEach(builder::register);
        builder.cache = () -> new CachedRoutes(new CacheFlags(flag, size), clock);
        FairingServer server = builder.start();
        return new Server(server.port(), server.adminPort(), server::close);
    }

    @Override
    public void drop(Class<?> resource) {
        ReplyCache.drop(resource);
    }

    @Test
    void theAnnotationCachesAMethod() {
        try (FairingServer server = builder().register(new Annotated()).start()) {
            for (String user : List.of("ann", "bob")) {
                assertThat(RawClient.call(server.port(), "GET /", null, "Authorization: " + user)
                                .text())
                        .isEqualTo("call 1");
            }
            ReplyCache.dropAll();
            assertThat(RawClient.call(server.port(), "GET /", null).text()).isEqualTo("call 2");
        }
    }

    @Test
    void aServerThatCompressesNothingElseDoesNotCompressAHit() {
        ServerBuilder builder = builder().register(new Catalogue());
        builder.cache = () -> new CachedRoutes(new CacheFlags("Catalogue#sized=1h", null), System::nanoTime);
        try (FairingServer server = builder.start()) {
            for (int round = 0; round < 2; round++) {
                assertThat(RawClient.call(server.port(), "GET /catalogue/sized/5000", null, "Accept-Encoding: gzip")
                                .text())
                        .startsWith("call 1")
                        .hasSize(5000);
            }
        }
    }

    @Test
    void twoCertificatesWithOneNameHaveTheirOwnReplies(@TempDir java.nio.file.Path folder) throws Exception {
        Keys keys = Keys.create(folder, "server");
        Keys first = Keys.create(Files.createDirectory(folder.resolve("first")), "client");
        Keys second = Keys.create(Files.createDirectory(folder.resolve("second")), "client");
        java.nio.file.Path trusted = Files.writeString(
                folder.resolve("trusted.pem"),
                Files.readString(first.certificatePem()) + Files.readString(second.certificatePem()));
        Tls tls = Tls.fromPem(keys.certificatePem(), keys.keyPem()).allowClientCertificates(trusted);
        try (FairingServer server = builder().tls(tls).register(new Annotated()).start()) {
            List<String> replies = new ArrayList<>();
            try {
                for (Keys own : Arrays.asList(first, second, null, first, second, null)) {
                    RawClient.useTls(server.port(), keys.clientContext(own));
                    replies.add(RawClient.call(server.port(), "GET /certificate", null)
                            .text());
                }
            } finally {
                RawClient.useTls(server.port(), null);
            }
            assertThat(replies).containsExactly("call 1", "call 2", "call 3", "call 1", "call 2", "call 3");
        }
    }
}
