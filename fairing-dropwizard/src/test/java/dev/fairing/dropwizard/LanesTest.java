package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.YAML;
import static dev.fairing.dropwizard.RunningService.yamlWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.testkit.RawClient;
import io.dropwizard.auth.Auth;
import io.dropwizard.auth.AuthDynamicFeature;
import io.dropwizard.auth.AuthValueFactoryProvider;
import io.dropwizard.auth.PrincipalImpl;
import io.dropwizard.auth.oauth.OAuthCredentialAuthFilter;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jersey.setup.JerseyServletContainer;
import jakarta.annotation.security.PermitAll;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Context;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.jetty.ee10.servlet.FilterHolder;
import org.eclipse.jetty.ee10.servlet.SessionHandler;
import org.eclipse.jetty.ee10.servlet.security.ConstraintSecurityHandler;
import org.eclipse.jetty.server.Handler;
import org.glassfish.jersey.server.ServerProperties;
import org.glassfish.jersey.servlet.ServletContainer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Which lane a route takes, and how a user sees and changes that. */
class LanesTest extends ServiceTest {
    private static final Filter MARKING = (request, response, chain) -> {
        ((HttpServletResponse) response).addHeader("X-Filtered", "yes");
        chain.doFilter(request, response);
    };

    static class Wrapping extends Handler.Wrapper {}

    public static class Passing extends HttpFilter {}

    static class Listening implements ServletRequestListener {}

    public static class Curious implements ContainerRequestFilter {
        @Context
        HttpServletRequest servlet;

        @Override
        public void filter(ContainerRequestContext request) {
            servlet.getRemoteAddr();
        }
    }

    @AfterEach
    void clearProperties() {
        System.clearProperty("fairing.enabled");
        System.clearProperty("fairing.onJersey");
    }

    static Stream<Arguments> obstacles() {
        return Stream.of(
                obstacle(
                        "filtered: Jetty handler Wrapping",
                        environment -> environment.getApplicationContext().insertHandler(new Wrapping())),
                obstacle(
                        "filtered: Jetty handler SessionHandler",
                        environment -> environment.servlets().setSessionHandler(new SessionHandler())),
                obstacle(
                        "filtered: Jetty handler ConstraintSecurityHandler",
                        environment -> environment.servlets().setSecurityHandler(new ConstraintSecurityHandler())),
                obstacle(
                        "filtered: servlet listener Listening",
                        environment -> environment.servlets().addServletListeners(new Listening())),
                obstacle(
                        "filtered: servlet filter Passing",
                        environment -> environment
                                .servlets()
                                .addFilter("id", Passing.class)
                                .addMappingForServletNames(null, true, "jersey")),
                obstacle(
                        "filtered: Curious takes a servlet object",
                        environment -> environment.jersey().register(Curious.class)),
                obstacle(
                        "jersey: Jersey's tracing is on",
                        environment -> environment.jersey().property(ServerProperties.TRACING, "ON_DEMAND")));
    }

    private static Arguments obstacle(String lane, Consumer<Environment> setUp) {
        return Arguments.of(lane, setUp);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("obstacles")
    void whatTheDirectLaneWouldSkipClosesIt(String lane, Consumer<Environment> setUp) {
        RunningService service = start(Way.CONNECTOR, YAML, setUp);
        assertThat(service.laneOf("GET /text")).isEqualTo(lane);
        assertThat(service.get("/text").summary()).isEqualTo("200 xx");
        assertThat(service.routes()
                        .get("GET /text")
                        .get("requests")
                        .get("direct")
                        .asLong())
                .isZero();
    }

    @Test
    void aFilterOnSomePathsOfARouteAppliesToThoseAlone() {
        RunningService service = start(
                Way.CONNECTOR,
                YAML,
                environment -> environment
                        .servlets()
                        .addFilter("mark", MARKING)
                        .addMappingForUrlPatterns(null, true, "*.csv"));
        assertThat(service.laneOf("GET /files/{name}")).startsWith("direct: filtered on *.csv, for servlet filter");
        assertThat(service.get("/files/a.csv").header("X-Filtered")).isEqualTo("yes");
        assertThat(service.get("/files/a.txt").header("X-Filtered")).isNull();
        service.awaitCount("GET /files/{name}", "direct", 1);
        service.awaitCount("GET /files/{name}", "filtered", 1);
    }

    @Test
    void aFilterAddedWhileRunningIsNotSkipped() {
        RunningService service = start(Way.CONNECTOR, YAML);
        assertThat(service.get("/text").header("X-Filtered")).isNull();
        service.environment()
                .getApplicationContext()
                .addFilter(new FilterHolder(MARKING), "/*", EnumSet.of(DispatcherType.REQUEST));
        assertThat(service.get("/text").header("X-Filtered")).isEqualTo("yes");
        assertThat(service.laneOf("GET /text")).startsWith("filtered: servlet filter");
    }

    @Test
    void aJettyConnectorCanStayBeside() {
        RunningService service = start(
                Way.CONNECTOR,
                YAML.replace(
                        "  adminConnectors:", "    - {type: http, port: 0, bindHost: 127.0.0.1}\n  adminConnectors:"));
        assertThat(service.get("/text").summary()).isEqualTo("200 xx");
        assertThat(RawClient.call(service.port(1), "GET /text", null).summary()).isEqualTo("200 xx");
        service.awaitCount("GET /text", "direct", 1);
        service.awaitCount("GET /text", "filtered", 1);
    }

    @Test
    void aNonBlockingRouteRunsOnTheEventLoop() {
        assertThat(start(Way.CONNECTOR, YAML).get("/loop").text()).startsWith("dw-fairing-loop");
    }

    @ParameterizedTest
    @EnumSource(names = {"BUNDLE", "CONNECTOR"})
    void aThreadIsNamedAfterItsRequestOnlyIfALogShowsThat(Way way) {
        assertThat(start(way, YAML).get("/loop?a").text()).doesNotContain("/loop");
        assertThat(start(way, YAML + "  appenders: [{type: console, logFormat: '%-20thread %m%n'}]")
                        .get("/loop?a")
                        .text())
                .endsWith(" - GET /loop?a");
    }

    @Path("/")
    public static class Guarded {
        @Path("late")
        public Object late() {
            return new Late();
        }

        @GET
        @Path("me")
        public String me(@Auth PrincipalImpl user) {
            return user.getName();
        }
    }

    public static class Late {
        @GET
        @PermitAll
        public String user(@Context HttpServletRequest request) {
            return request.getRemoteUser() + " " + request.getAuthType();
        }
    }

    @Test
    void aLoginStaysOnTheDirectLaneAndStillReachesAServletRequestThatIsUsedLater() {
        RunningService service = start(Way.CONNECTOR, YAML, environment -> {
            environment
                    .jersey()
                    .register(new AuthDynamicFeature(new OAuthCredentialAuthFilter.Builder<PrincipalImpl>()
                            .setAuthenticator(token -> Optional.of(new PrincipalImpl(token)))
                            .setPrefix("Bearer")
                            .buildAuthFilter()));
            environment.jersey().register(new AuthValueFactoryProvider.Binder<>(PrincipalImpl.class));
            environment.jersey().register(new Guarded());
        });
        assertThat(service.get("/me", "Authorization: Bearer ada").text()).isEqualTo("ada");
        service.awaitCount("GET /me", "direct", 1);
        assertThat(service.get("/late", "Authorization: Bearer ada").text()).isEqualTo("ada BASIC");
    }

    @Test
    void aRouteCanBePinnedWithoutARebuild() {
        System.setProperty("fairing.onJersey", " Sample#text, ");
        RunningService service = start(Way.CONNECTOR, YAML);
        assertThat(service.get("/text").summary()).isEqualTo("200 xx");
        assertThat(service.laneOf("GET /text")).isEqualTo("jersey: -Dfairing.onJersey");
        assertThat(service.laneOf("PUT /text")).startsWith("direct");
        service.awaitCount("GET /text", "jersey", 1);
    }

    @Test
    void aPinThatNamesNothingStopsStartUp() {
        System.setProperty("fairing.onJersey", "Sample#txet");
        assertThatThrownBy(() -> start(Way.BUNDLE, YAML))
                .hasStackTraceContaining("names no resource or method: Sample#txet");
    }

    @Test
    void switchedOffItIsStockDropwizardEvenWithTheConnectorsType() {
        System.setProperty("fairing.enabled", "FALSE");
        RunningService service = start(Way.CONNECTOR, yamlWith("connector", "acceptorThreads: 1"));
        assertThat(service.get("/loop").text()).matches("dw-\\d+ - GET /loop");
        assertThat(service.environment().getJerseyServletContainer()).isExactlyInstanceOf(JerseyServletContainer.class);
    }

    @Test
    void aSwitchThatIsNeitherOnNorOffStopsStartUp() {
        System.setProperty("fairing.enabled", "no");
        assertThatThrownBy(() -> start(Way.BUNDLE, YAML)).hasMessageContaining("-Dfairing.enabled is 'no'");
    }

    @Test
    void anApplicationThatReplacesTheServletKeepsItsOwnAndIsTold() {
        RunningService service =
                start(Way.CONNECTOR, YAML, environment -> environment.jersey().replace(ServletContainer::new));
        assertThat(service.get("/text").summary()).isEqualTo("200 xx");
        assertThat(service.admin("/fairing").get("allOnJersey").asText()).contains("replaced");
    }

    @Test
    void theConnectorNeedsTheBundleAndAnApplicationPort() {
        assertThatThrownBy(() -> start(Way.STOCK, YAML.replace("$TYPE", "fairing")))
                .hasMessageContaining("needs the bundle");
        assertThatThrownBy(() -> start(Way.BUNDLE, YAML.replace("{type: http", "{type: fairing")))
                .hasMessageContaining("for application connectors");
    }

    @Test
    void requestsOfAllLanesStayInStepOnManyConnections() throws Exception {
        System.setProperty("fairing.onJersey", "Sample#put");
        RunningService service = start(
                Way.CONNECTOR,
                YAML,
                environment -> environment
                        .servlets()
                        .addFilter("mark", MARKING)
                        .addMappingForUrlPatterns(null, true, "*.csv"));
        ExecutorService clients = Executors.newFixedThreadPool(8);
        List<Callable<Void>> work = IntStream.range(0, 8)
                .<Callable<Void>>mapToObj(seed -> () -> {
                    Random random = new Random(seed);
                    try (RawClient client = new RawClient(service.port())) {
                        for (int i = 0; i < 300; i++) {
                            String name = seed + "-" + i + (random.nextBoolean() ? ".csv" : "");
                            client.send(RawClient.request("GET /files/" + name, null)
                                    + RawClient.request("PUT /text", name));
                            assertThat(client.read().text()).isEqualTo(name.repeat(100));
                            assertThat(client.read().text()).isEqualTo(name);
                        }
                    }
                    return null;
                })
                .toList();
        for (Future<Void> done : clients.invokeAll(work)) {
            done.get();
        }
        clients.shutdown();
        assertThat(service.logLines()).hasSize(8 * 300 * 2);
    }
}
