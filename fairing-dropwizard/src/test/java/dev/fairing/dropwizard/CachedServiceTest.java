package dev.fairing.dropwizard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.annotation.Timed;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.jakarta.rs.cfg.EndpointConfigBase;
import com.fasterxml.jackson.jakarta.rs.cfg.ObjectWriterInjector;
import com.fasterxml.jackson.jakarta.rs.cfg.ObjectWriterModifier;
import dev.fairing.cache.Cached;
import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.cache.rules.CacheFlags;
import dev.fairing.testkit.Http2Client;
import dev.fairing.testkit.Keys;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import dev.fairing.testkit.cache.Catalogue;
import dev.fairing.testkit.cache.ReplyCacheContract;
import io.dropwizard.auth.Auth;
import io.dropwizard.auth.AuthDynamicFeature;
import io.dropwizard.auth.AuthValueFactoryProvider;
import io.dropwizard.auth.PrincipalImpl;
import io.dropwizard.auth.oauth.OAuthCredentialAuthFilter;
import jakarta.annotation.security.RolesAllowed;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.glassfish.jersey.server.ManagedAsync;
import org.glassfish.jersey.server.filter.RolesAllowedDynamicFeature;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The reply cache beside what only Dropwizard has: servlet filters, its login, Jersey's lane and the gzip key. */
@Tag("thorough")
class CachedServiceTest {
    private static final String GZIP = "Accept-Encoding: gzip";
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    @TempDir
    java.nio.file.Path folder;

    private final Shop shop = new Shop();
    private final List<RunningService> services = new ArrayList<>();

    @Path("/")
    @Produces(MediaType.APPLICATION_JSON)
    public static class Shop {
        final AtomicInteger calls = new AtomicInteger();

        @GET
        @Path("stock")
        @Cached("1h")
        public List<String> stock() {
            return List.of("call " + calls.incrementAndGet(), String.valueOf(TENANT.get()));
        }

        @GET
        @Path("prices")
        @Timed(name = "prices", absolute = true)
        @RolesAllowed("buyer")
        @Cached(value = "1h", shared = true)
        public int prices() {
            return calls.incrementAndGet();
        }

        @GET
        @Path("address")
        @Cached("1h")
        public String address(@Context HttpServletRequest request) {
            return request.getRemoteAddr();
        }

        @GET
        @Path("pinned")
        @OnJersey
        @Cached("1h")
        public int pinned() {
            return calls.incrementAndGet();
        }

        @GET
        @Path("me")
        public List<String> me(@Auth PrincipalImpl user) {
            return List.of(user.getName());
        }

        @GET
        @Path("raw")
        public void raw(@Context HttpServletResponse response) {}

        @POST
        @Path("engine")
        public String write() {
            return "written";
        }

        @POST
        @Path("jersey")
        @OnJersey
        public String writeOnJersey() {
            return "written";
        }

        @POST
        @Path("managed")
        @ManagedAsync
        public String writeManaged() {
            return "written";
        }
    }

    private RunningService start(String type, String yaml, String flag, @Nullable Filter filter, Object... more) {
        CachedRoutes cache = new CachedRoutes(new CacheFlags(flag, null), System::nanoTime);
        RunningService service = ReplyCacheTest.service(folder, yaml, type, cache, environment -> {
            environment.jersey().register(shop);
            environment
                    .jersey()
                    .register(new AuthDynamicFeature(new OAuthCredentialAuthFilter.Builder<PrincipalImpl>()
                            .setAuthenticator(token -> Optional.of(new PrincipalImpl(token)))
                            .setAuthorizer(
                                    (user, role, request) -> user.getName().startsWith(role))
                            .setPrefix("Bearer")
                            .buildAuthFilter()));
            environment.jersey().register(new AuthValueFactoryProvider.Binder<>(PrincipalImpl.class));
            environment.jersey().register(RolesAllowedDynamicFeature.class);
            Stream.of(more).forEach(environment.jersey()::register);
            if (filter != null) {
                environment.servlets().addFilter("own", filter).addMappingForUrlPatterns(null, true, "/*");
            }
        });
        services.add(service);
        return service;
    }

    private RunningService start(String type, @Nullable Filter filter) {
        return start(type, RunningService.YAML, "", filter);
    }

    @AfterEach
    void stop() {
        services.forEach(RunningService::close);
    }

    @Test
    void theLoginRolesTimerAndLogSeeEveryRequest() throws IOException {
        RunningService service = start("fairing", null);
        assertThat(service.get("/prices", "Authorization: Bearer buyer1").summary())
                .isEqualTo("200 1");
        assertThat(service.get("/prices", "Authorization: Bearer buyer2").summary())
                .isEqualTo("200 1");
        assertThat(service.get("/prices", "Authorization: Bearer guest").status())
                .isEqualTo(403);
        assertThat(service.get("/prices").status()).isEqualTo(401);
        assertThat(service.environment().metrics().timer("prices").getCount()).isEqualTo(2);
        assertThat(service.environment()
                        .metrics()
                        .counter("fairing.cache.Shop.prices.hits")
                        .getCount())
                .isEqualTo(1);
        assertThat(service.logLines())
                .filteredOn(line -> line.contains("\"GET /prices HTTP/1.1\" 200 1 "))
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"fairing", "http"})
    void aHitDiffersFromStocksReplyOnlyByItsTagAndLength(String type) throws IOException {
        RunningService cached = start(type, RunningService.YAML, "Catalogue#headed=1h", null, new Catalogue());
        Catalogue uncached = new Catalogue();
        try (RunningService stock = RunningService.of(
                Way.STOCK,
                Files.createDirectory(folder.resolve("stock")),
                RunningService.YAML,
                environment -> environment.jersey().register(uncached))) {
            for (String query : List.of(
                    "",
                    "pad=50000",
                    "pad=500&h=Vary:Origin&h=Content-Language:de",
                    "pad=500&h=Content-Type:image/png")) {
                for (String coding : List.of(GZIP, "Accept-Encoding: br")) {
                    cached.get("/catalogue/headed?" + query, coding);
                    RawReply hit = cached.get("/catalogue/headed?" + query, coding);
                    RawReply expected = stock.get("/catalogue/headed?" + query, coding);
                    Stream.of(hit, expected)
                            .forEach(reply -> List.of("Date", "ETag", "Content-Length", "Transfer-Encoding")
                                    .forEach(reply.headers()::remove));
                    assertThat(membersOf(hit)).as(query + coding).isEqualTo(membersOf(expected));
                    assertThat(ReplyCacheContract.textOf(hit)).isEqualTo(ReplyCacheContract.textOf(expected));
                }
            }
        }
    }

    private static Set<String> membersOf(RawReply reply) {
        return reply.headers().keySet().stream()
                .flatMap(name -> Stream.of(reply.header(name).split(", ?", -1)).map(value -> name + ": " + value))
                .collect(Collectors.toSet());
    }

    @ParameterizedTest
    @ValueSource(strings = {"fairing", "http"})
    void aTenantCountsEvenIfAServletFilterHidesItsHeader(String type) {
        RunningService service = start(type, (request, response, chain) -> {
            TENANT.set(((HttpServletRequest) request).getHeader("X-Tenant"));
            chain.doFilter(
                    new HttpServletRequestWrapper((HttpServletRequest) request) {
                        @Override
                        public Enumeration<String> getHeaderNames() {
                            return Collections.enumeration(List.of("Host"));
                        }
                    },
                    response);
        });
        for (int round = 0; round < 2; round++) {
            assertThat(service.get("/stock", "X-Tenant: a").text()).isEqualTo("[\"call 1\",\"a\"]");
            assertThat(service.get("/stock", "X-Tenant: b").text()).isEqualTo("[\"call 2\",\"b\"]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"fairing", "http"})
    void aWriteLastsUntilItsServletFilterHasCommitted(String type) throws Exception {
        Semaphore mayCommit = new Semaphore(0);
        RunningService service = start(type, (request, response, chain) -> {
            chain.doFilter(request, response);
            if (((HttpServletRequest) request).getMethod().equals("POST")) {
                mayCommit.acquireUninterruptibly();
            }
        });
        for (String path : List.of("/engine", "/jersey", "/managed")) {
            String before = service.get("/stock").text();
            String meanwhile;
            try (RawClient writer = new RawClient(service.port())) {
                assertThat(writer.send(RawClient.request("POST " + path, ""))
                                .read()
                                .text())
                        .isEqualTo("written");
                meanwhile = service.get("/stock").text();
                assertThat(meanwhile).as(path).isNotEqualTo(before);
                mayCommit.release();
                assertThat(writer.send(RawClient.request("GET /stock", null))
                                .read()
                                .text())
                        .as(path)
                        .isNotIn(before, meanwhile);
            }
            await().until(() ->
                    service.get("/stock").text().equals(service.get("/stock").text()));
        }
    }

    @ParameterizedTest
    @CsvSource({"Set-Cookie, a=b, it sets a cookie", "Cache-Control, no-store, its Cache-Control is no-store"})
    void aHeaderOfAServletFilterKeepsAReplyOut(String name, String value, String reason) {
        RunningService service = start("fairing", (request, response, chain) -> {
            ((HttpServletResponse) response).addHeader(name, value);
            chain.doFilter(request, response);
        });
        assertThat(service.get("/stock").text())
                .isNotEqualTo(service.get("/stock").text());
        assertThat(service.admin("/fairing").findValuesAsText("lastNotKept")).contains(reason);
    }

    @Test
    void aServletFilterThatWrapsTheResponseSeesThePlainBody() {
        List<String> codings = new CopyOnWriteArrayList<>();
        RunningService service = start(
                "fairing",
                RunningService.YAML,
                "Catalogue#sized=1h",
                (request, response, chain) ->
                        chain.doFilter(request, new HttpServletResponseWrapper((HttpServletResponse) response) {
                            @Override
                            public ServletOutputStream getOutputStream() throws IOException {
                                codings.add(String.valueOf(getHeader("Content-Encoding")));
                                return super.getOutputStream();
                            }
                        }),
                new Catalogue());
        for (int round = 0; round < 2; round++) {
            RawReply reply = service.get("/catalogue/sized/5000", GZIP);
            assertThat(reply.header("Content-Encoding")).isEqualTo("gzip");
            assertThat(ReplyCacheContract.textOf(reply)).startsWith("call 1 ").hasSize(5000);
        }
        assertThat(codings).containsExactly("null", "null");
    }

    @ParameterizedTest
    @CsvSource({
        "fairing, enabled: false",
        "fairing, excludedPaths: [/catalogue/*]",
        "http, excludedPaths: [/catalogue/*]",
        "http, minimumEntitySize: 6KiB"
    })
    void theGzipKeyHolds(String type, String setting) {
        RunningService service = start(
                type,
                RunningService.yamlWith("server", "gzip: {" + setting + "}"),
                "Catalogue#sized=1h",
                null,
                new Catalogue());
        for (int round = 0; round < 2; round++) {
            assertThat(service.get("/catalogue/sized/5000", GZIP).text()).startsWith("call 1 ");
        }
    }

    @Test
    void aModifierForJacksonsWriterIsNotLeftForTheNextReply() {
        ContainerResponseFilter indenting = new ContainerResponseFilter() {
            @Override
            public void filter(ContainerRequestContext request, ContainerResponseContext response) {
                if (request.getUriInfo().getPath().equals("stock")) {
                    ObjectWriterInjector.set(new ObjectWriterModifier() {
                        @Override
                        public ObjectWriter modify(
                                EndpointConfigBase<?> endpoint,
                                MultivaluedMap<String, Object> headers,
                                Object value,
                                ObjectWriter writer,
                                JsonGenerator generator) {
                            generator.useDefaultPrettyPrinter();
                            return writer;
                        }
                    });
                }
            }
        };
        RunningService service = start("fairing", RunningService.YAML, "", null, indenting);
        for (int round = 0; round < 10; round++) {
            assertThat(service.get("/stock").text()).isEqualTo("[ \"call 1\", \"null\" ]");
            assertThat(service.get("/me", "Authorization: Bearer ann").text()).isEqualTo("[\"ann\"]");
        }
    }

    @Test
    void aMethodThatCanSeeTheClientsAddressHasAReplyForEach() throws IOException {
        RunningService service = start("fairing", null);
        for (String address : List.of("127.0.0.1", "127.0.0.2", "127.0.0.1")) {
            try (Socket socket =
                    new Socket(InetAddress.getLoopbackAddress(), service.port(), InetAddress.getByName(address), 0)) {
                socket.getOutputStream()
                        .write(RawClient.request("GET /address", null, "Connection: close")
                                .getBytes(UTF_8));
                assertThat(socket.getInputStream()).asString(UTF_8).endsWith(address);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"fairing-https", "https"})
    void eachClientCertificateHasItsOwnReply(String type) throws Exception {
        Keys keys = Keys.create(folder, "server");
        String tls =
                "keyStorePath: %s\nkeyStorePassword: changeit\ntrustStorePath: %<s\ntrustStorePassword: changeit\nwantClientAuth: true"
                        .formatted(keys.keyStore());
        RunningService service = start(type, RunningService.yamlWith("connector", tls), "", null);
        try {
            for (int round = 0; round < 2; round++) {
                RawClient.useTls(service.port(), keys.clientContext(keys));
                assertThat(service.get("/stock").text()).contains("call 1");
                RawClient.useTls(service.port(), keys.clientContext(null));
                assertThat(service.get("/stock").text()).contains("call 2");
            }
        } finally {
            RawClient.useTls(service.port(), null);
        }
    }

    @Test
    void http2IsCachedUnlessARequestHasABody() throws Exception {
        RunningService service = start("fairing", RunningService.yamlWith("connector", "http2: true"), "", null);
        try (Http2Client http = new Http2Client(service.port())) {
            // The second kind crosses the bridge to Jetty's handlers.
            for (String target : List.of("GET /stock", "GET /stock;bridged")) {
                assertThat(http.call(target, null))
                        .isEqualTo(http.call(target, null))
                        .startsWith("200");
                assertThat(http.call(target, "body"))
                        .isNotEqualTo(http.call(target, "body"))
                        .startsWith("200");
            }
        }
    }

    @Test
    void aRouteOnJerseyIsNotCachedAndSaysSo() {
        RunningService service = start("fairing", null);
        assertThat(service.get("/pinned").text())
                .isNotEqualTo(service.get("/pinned").text());
        assertThat(service.admin("/fairing").findValuesAsText("lastNotKept"))
                .containsExactly("it is on Jersey, because of @OnJersey");
    }

    @ParameterizedTest
    @CsvSource({
        "Shop#me=5s:shared, 'Shop#me: it is shared, but it or its class takes PrincipalImpl'",
        "Shop#raw=5s, 'Shop#raw: it or its class takes HttpServletResponse'"
    })
    void theStartStopsAtWhatCannotBeDone(String flag, String message) {
        assertThatThrownBy(() -> start("fairing", RunningService.YAML, flag, null))
                .hasStackTraceContaining(message);
    }
}
