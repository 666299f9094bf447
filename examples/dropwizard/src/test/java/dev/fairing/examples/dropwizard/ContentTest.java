package dev.fairing.examples.dropwizard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.assets.Assets;
import dev.fairing.assets.AssetsResource;
import dev.fairing.content.Compression;
import dev.fairing.testkit.AssetsContract;
import dev.fairing.testkit.CompressionContract;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import dev.fairing.tokens.TokenService;
import dev.fairing.tokens.TokensResource;
import dev.fairing.views.Views;
import dev.fairing.views.ViewsAdminResource;
import io.dropwizard.core.setup.Environment;
import jakarta.servlet.Filter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Compression, assets, views and tokens inside Dropwizard, with its own gzip left on. */
@Tag("thorough")
class ContentTest {
    @TempDir
    static Path folder;

    @jakarta.ws.rs.Path("app")
    public static class App extends AssetsResource {
        App(Path site) {
            super(Assets.inFolder(site).fallback("index.html"));
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Stored extends AssetsContract {
        private final Service.Way way;
        private final Views views = Views.builder().start();
        private final TokenService tokens = TokenService.builder().start();
        private Path site;
        private Service service;

        Stored(Service.Way way) {
            this.way = way;
        }

        @BeforeAll
        void start() throws IOException {
            Path own = Files.createTempDirectory(folder, "service");
            site = makeSite(own);
            service = new Service(way, environment -> {
                prepare(environment);
                environment.jersey().register(new App(site));
                environment.jersey().register(new ViewsAdminResource(views));
                environment.jersey().register(new TokensResource(tokens));
            });
        }

        void prepare(Environment environment) {}

        @AfterAll
        void stop() {
            service.close();
            tokens.close();
        }

        @Override
        protected int port() {
            return service.port();
        }

        @Override
        protected Path site() {
            return site;
        }

        @Test
        void aTokenIsTakenOnce() {
            assertThat(RawClient.call(port(), "PUT /tokens/a?count=1", null).status())
                    .isEqualTo(200);
            assertThat(Stream.of("x", "x", "y")
                            .map(id -> RawClient.call(port(), "POST /tokens/a/reduce", null, "Idempotency-Key: " + id)
                                    .status()))
                    .containsExactly(200, 200, 409);
            assertThat(service.get("/tokens/a").text()).contains("\"remaining\":0");
            assertThat(service.get("/tokens/b").summary()).startsWith("404").contains("unknown_key");
        }

        @Test
        void aViewIsWrittenReadCompressedOnceAndRevalidated() throws IOException {
            String json = "\"" + SCRIPT.repeat(100) + "\"";
            assertThat(RawClient.call(port(), "PUT /views/a/b", json).status()).isEqualTo(204);
            assertThat(RawClient.call(port(), "PUT /views/a/b", "{").summary())
                    .startsWith("400 ")
                    .contains("line 1");
            RawReply reply = service.get("/views/a/b", "Accept-Encoding: gzip");
            assertThat(CompressionContract.gunzip(reply.bytes())).isEqualTo(json);
            assertThat(service.get("/views/a/b").text()).isEqualTo(json);
            assertThat(service.get("/views/a/b", "Accept-Encoding: gzip", "If-None-Match: " + reply.header("ETag"))
                            .status())
                    .isEqualTo(304);
            assertThat(RawClient.call(port(), "PUT /views/a/b", "1", "If-None-Match: *")
                            .status())
                    .isEqualTo(412);
            assertThat(RawClient.call(port(), "PUT /views/a/b", "1", "If-Match: " + reply.header("ETag"))
                            .status())
                    .isEqualTo(204);
            assertThat(RawClient.call(port(), "DELETE /views/a/b", null, "If-Match: " + reply.header("ETag"))
                            .status())
                    .isEqualTo(412);
            assertThat(service.get("/views/absent").status()).isEqualTo(404);
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Dynamic extends CompressionContract {
        private final Service.Way way;
        private Service service;

        Dynamic(Service.Way way) {
            this.way = way;
        }

        @BeforeAll
        void start() {
            service = new Service(way, environment -> {
                environment.jersey().register(new Compression().maxInflatedBody(1_000_000));
                environment.jersey().register(new Texts());
            });
        }

        @AfterAll
        void stop() {
            service.close();
        }

        @Override
        protected int port() {
            return service.port();
        }
    }

    @Nested
    class StoredOnJersey extends Stored {
        StoredOnJersey() {
            super(Service.Way.STOCK);
        }
    }

    @Nested
    class StoredWithTheBundle extends Stored {
        StoredWithTheBundle() {
            super(Service.Way.BUNDLE);
        }
    }

    @Nested
    class StoredOnTheConnector extends Stored {
        StoredOnTheConnector() {
            super(Service.Way.CONNECTOR);
        }
    }

    @Nested
    class StoredBehindAFilter extends Stored {
        StoredBehindAFilter() {
            super(Service.Way.CONNECTOR);
        }

        @Override
        void prepare(Environment environment) {
            environment
                    .servlets()
                    .addFilter("any", (Filter) (request, response, chain) -> chain.doFilter(request, response))
                    .addMappingForUrlPatterns(null, true, "/*");
        }
    }

    @Nested
    class DynamicWithTheBundle extends Dynamic {
        DynamicWithTheBundle() {
            super(Service.Way.BUNDLE);
        }
    }

    @Nested
    class DynamicOnTheConnector extends Dynamic {
        DynamicOnTheConnector() {
            super(Service.Way.CONNECTOR);
        }
    }
}
