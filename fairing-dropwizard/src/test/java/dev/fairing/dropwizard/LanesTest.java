package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.YAML;
import static dev.fairing.dropwizard.RunningService.yamlWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fairing.dropwizard.lanes.LaneTable;
import dev.fairing.dropwizard.lanes.Service;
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
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.jetty.ee10.servlet.FilterHolder;
import org.eclipse.jetty.ee10.servlet.SessionHandler;
import org.eclipse.jetty.ee10.servlet.security.ConstraintSecurityHandler;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.CrossOriginHandler;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.glassfish.jersey.server.ServerProperties;
import org.glassfish.jersey.server.monitoring.ApplicationEvent;
import org.glassfish.jersey.server.monitoring.ApplicationEventListener;
import org.glassfish.jersey.server.monitoring.RequestEvent;
import org.glassfish.jersey.server.monitoring.RequestEventListener;
import org.glassfish.jersey.servlet.ServletContainer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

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
        System.clearProperty("fairing.lane");
    }

    @ParameterizedTest
    @ValueSource(strings = {"filtered", "jersey"})
    void aFlagChoosesASlowerLaneForEveryRoute(String lane) {
        System.setProperty("fairing.lane", lane.toUpperCase(Locale.ROOT));
        RunningService service = start(Way.CONNECTOR, YAML);

        assertThat(service.get("/text").summary()).isEqualTo("200 xx");
        assertThat(service.laneOf("GET /text")).isEqualTo(lane + ": -Dfairing.lane is " + lane);
        System.setProperty("fairing.lane", "fast");
        assertThatThrownBy(() -> start(Way.CONNECTOR, YAML))
                .hasMessageContaining("-Dfairing.lane is 'fast'. Use direct, filtered or jersey.");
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
                        "filtered: Jetty handler CrossOriginHandler",
                        environment -> environment.lifecycle().addEventListener(new LifeCycle.Listener() {
                            @Override
                            public void lifeCycleStarting(LifeCycle server) {
                                ((Server) server)
                                        .getDescendant(GracefulHandler.class)
                                        .insertHandler(new CrossOriginHandler());
                            }
                        })),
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

    static Stream<Arguments> passengers() {
        return Stream.of(
                obstacle(
                        "direct: runs Listening",
                        environment -> environment.servlets().addServletListeners(new Listening())),
                obstacle(
                        "direct: runs Passing",
                        environment -> environment
                                .servlets()
                                .addFilter("id", Passing.class)
                                .addMappingForServletNames(null, true, "jersey")),
                obstacle(
                        "direct: no servlet filter applies",
                        environment -> environment.jersey().register(Curious.class)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("passengers")
    void filtersListenersAndServletObjectsLeaveTheDirectLaneOpen(String lane, Consumer<Environment> setUp) {
        RunningService service = start(Way.CONNECTOR, YAML, setUp);

        assertThat(service.laneOf("GET /text")).isEqualTo(lane);
        assertThat(service.get("/text").summary()).isEqualTo("200 xx");
        service.awaitCount("GET /text", "direct", 1);
    }

    @Test
    void everyReasonForASlowerLaneIsListedWithWhatToChange() {
        System.setProperty("fairing.onJersey", "Sample#text");
        RunningService service = start(Way.CONNECTOR, YAML, environment -> {
            environment.servlets().setSessionHandler(new SessionHandler());
            environment.getApplicationContext().insertHandler(new Wrapping());
        });
        JsonNode reasons = service.routes().get("GET /text").get("reasons");

        assertThat(service.laneOf("GET /text")).isEqualTo("jersey: -Dfairing.onJersey");
        assertThat(reasons)
                .map(each ->
                        each.get("lane").asText() + ": " + each.get("reason").asText())
                .containsExactlyInAnyOrder(
                        "jersey: -Dfairing.onJersey",
                        "filtered: Jetty handler Wrapping",
                        "filtered: Jetty handler SessionHandler");
        assertThat(reasons.findValuesAsText("remedy"))
                .contains("Do its work in a servlet filter.")
                .doesNotHaveDuplicates();

        Server server = service.environment().getApplicationContext().getServer();
        Logger log = new LoggerContext().getLogger("table");
        ListAppender<ILoggingEvent> printed = new ListAppender<>();
        printed.start();
        log.addAppender(printed);
        LaneTable.of(server.getBean(Service.class)).log(log);
        assertThat(printed.list.get(0).getFormattedMessage())
                .containsPattern(
                        "GET +/text +jersey +Sample#text +-Dfairing.onJersey; Jetty handler \\w+; Jetty handler")
                .containsOnlyOnce("Jetty handler Wrapping: Do its work in a servlet filter.");
    }

    @Test
    void withTheBundleAloneTheReasonsThatWouldRemainOnTheConnectorAreListedToo() {
        RunningService service =
                start(Way.BUNDLE, YAML, environment -> environment.servlets().setSessionHandler(new SessionHandler()));

        assertThat(service.routes().get("GET /text").get("reasons").findValuesAsText("reason"))
                .containsExactly("no connector has type: fairing", "Jetty handler SessionHandler");
    }

    @ParameterizedTest
    @CsvSource({
        "direct, ann%40example.com K%C3%B6ln k%c3%b6ln a%20b %41 a%2Eb a%3Bb a%3Fb%23 %F0%9F%98%80",
        "filtered, a;b .hidden x/../y",
        "refused, a%2Fb a%25b %2e%2e %FF %C3 a%00 a%5Cb a%0Ab %u0041 %4"
    })
    void ordinaryEscapesTakeTheDirectLaneAndAmbiguousOnesGoToJetty(String lane, String names) {
        Probe[] probes = Arrays.stream(names.split(" "))
                .map(name -> Probe.get("/files/" + name))
                .toArray(Probe[]::new);

        RunningService service = assertSameReplies(YAML, probes);

        service.awaitCount("GET /files/{name}", "direct", lane.equals("direct") ? probes.length : 0);
        assertThat(service.admin("/fairing").at("/otherRequests/direct").asLong())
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
        assertThat(service.laneOf("GET /files/{name}")).isEqualTo("direct: runs mark on *.csv");
        assertThat(service.get("/files/a.csv").header("X-Filtered")).isEqualTo("yes");
        assertThat(service.get("/files/a.txt").header("X-Filtered")).isNull();
        assertThat(service.get("/files/a%2Ecs%76").header("X-Filtered")).isEqualTo("yes");
        service.awaitCount("GET /files/{name}", "direct", 3);
    }

    @Test
    void aFilterAddedWhileRunningIsNotSkipped() {
        RunningService service = start(Way.CONNECTOR, YAML);
        assertThat(service.get("/text").header("X-Filtered")).isNull();
        service.environment()
                .getApplicationContext()
                .addFilter(new FilterHolder(MARKING), "/*", EnumSet.of(DispatcherType.REQUEST));
        assertThat(service.get("/text").header("X-Filtered")).isEqualTo("yes");
        assertThat(service.laneOf("GET /text")).startsWith("direct: runs ");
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

    @Test
    void aNonBlockingRouteBehindAFilterRunsOnTheFiltersWorker() {
        RunningService service = start(
                Way.CONNECTOR,
                YAML,
                environment ->
                        environment.servlets().addFilter("mark", MARKING).addMappingForUrlPatterns(null, true, "/*"));

        assertThat(service.get("/loop").text()).startsWith("dw-fairing").doesNotContain("loop");
    }

    /** Asks for the servlet request when the reply has gone, which nothing in its class announces. */
    private record Afterwards(BlockingQueue<String> seen) implements ApplicationEventListener {
        @Override
        public void onEvent(ApplicationEvent event) {}

        @Override
        public RequestEventListener onRequest(RequestEvent start) {
            return event -> {
                if (event.getType() == RequestEvent.Type.FINISHED) {
                    seen.add(event.getContainerRequest().getPropertyNames().toString());
                }
            };
        }
    }

    @Test
    void aServletObjectCanBeAskedForAfterTheReplyHasGone() throws Exception {
        BlockingQueue<String> seen = new LinkedBlockingQueue<>();
        RunningService service =
                start(Way.CONNECTOR, YAML, environment -> environment.jersey().register(new Afterwards(seen)));

        try (RawClient client = new RawClient(service.port())) {
            for (int i = 0; i < 3; i++) {
                assertThat(client.send(RawClient.request("GET /text", null))
                                .read()
                                .summary())
                        .isEqualTo("200 xx");
                assertThat(seen.take()).contains("org.eclipse.jetty.server.Request.maxFormContentSize");
            }
        }
        assertThat(service.logLines()).hasSize(3);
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
        Crowd.run(8, seed -> {
            Random random = new Random(seed);
            try (RawClient client = new RawClient(service.port())) {
                for (int i = 0; i < 300; i++) {
                    String name = seed + "-" + i + (random.nextBoolean() ? ".csv" : "");
                    String bridged = random.nextInt(3) == 0 ? ";p" : "";
                    client.send(RawClient.request("GET /files/" + name + bridged, null)
                            + RawClient.request("PUT /text", name));
                    assertThat(client.read().text()).isEqualTo(name.repeat(100));
                    assertThat(client.read().text()).isEqualTo(name);
                }
            }
        });
        assertThat(service.logLines()).hasSize(8 * 300 * 2);
    }
}
