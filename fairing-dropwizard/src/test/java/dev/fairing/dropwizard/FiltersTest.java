package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.Probe.call;
import static dev.fairing.dropwizard.Probe.get;
import static dev.fairing.dropwizard.RunningService.YAML;
import static dev.fairing.dropwizard.RunningService.yamlWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.Counter;
import com.codahale.metrics.MetricRegistry;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import io.dropwizard.core.setup.Environment;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequestAttributeEvent;
import jakarta.servlet.ServletRequestAttributeListener;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.ee10.servlet.ErrorPageErrorHandler;
import org.eclipse.jetty.ee10.servlet.ServletApiRequest;
import org.eclipse.jetty.ee10.servlets.DoSFilter;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.handler.CrossOriginHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Servlet filters, listeners and handlers on the direct lane do what they do on stock Dropwizard. */
class FiltersTest extends ServiceTest {
    private interface Work {
        void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
                throws IOException, ServletException;
    }

    /** Sets up a service, whose parts write down what happens to them. */
    private interface SetUp {
        void apply(Environment environment, List<String> events);
    }

    @Path("/more")
    @Produces(MediaType.TEXT_PLAIN)
    public static class More {
        @GET
        @Path("nothing")
        public void nothing() {}

        @GET
        @Path("later")
        public CompletionStage<String> later(@QueryParam("ms") int millis) {
            return CompletableFuture.supplyAsync(
                    () -> "later", CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS));
        }

        @POST
        @Path("form")
        public String form(@FormParam("a") String a) {
            return "form " + a;
        }

        @GET
        @Path("error")
        public String error(@Context HttpServletRequest request) {
            return "page for " + request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE);
        }

        @GET
        @Path("own")
        public void own(@Context HttpServletRequest request) {
            AsyncContext async = request.startAsync();
            async.setTimeout(100);
        }
    }

    private final Map<Way, List<String>> events = new EnumMap<>(Way.class);

    private static void add(Environment environment, String name, String pattern, Work work, DispatcherType... more) {
        Filter filter = (request, response, chain) ->
                work.filter((HttpServletRequest) request, (HttpServletResponse) response, chain);
        environment
                .servlets()
                .addFilter(name, filter)
                .addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST, more), true, pattern);
    }

    private static Work noting(String name, List<String> events) {
        return (request, response, chain) -> {
            events.add(name + " " + request.getDispatcherType());
            chain.doFilter(request, response);
            events.add(name + " returned, async " + request.isAsyncStarted());
        };
    }

    private RunningService startWith(Way way, String yaml, SetUp setUp) {
        events.put(way, new CopyOnWriteArrayList<>());
        return start(way, yaml, environment -> {
            environment.jersey().register(new More());
            setUp.apply(environment, events.get(way));
        });
    }

    /** Compares replies and events with stock's, and returns the replies. No request may have crossed the bridge. */
    private List<String> sameAsStock(SetUp setUp, Probe... probes) {
        RunningService stock = startWith(Way.STOCK, YAML, setUp);
        RunningService connector = startWith(Way.CONNECTOR, YAML, setUp);
        List<String> replies = new ArrayList<>();
        for (Probe probe : probes) {
            String expected = probe.replyFrom(stock);
            assertThat(probe.replyFrom(connector)).as(probe.toString()).isEqualTo(expected);
            replies.add(expected);
            // A request has its line once its filters have returned.
            await().pollInterval(Duration.ofMillis(10))
                    .until(() -> Files.readAllLines(stock.log).size() == replies.size()
                            && Files.readAllLines(connector.log).size() == replies.size());
        }
        assertThat(events.get(Way.CONNECTOR)).isEqualTo(events.get(Way.STOCK));
        JsonNode table = connector.admin("/fairing");
        assertThat(table.findValues("filtered")).allMatch(count -> count.asLong() == 0);
        assertThat(table.findValuesAsText("lane")).containsOnly("direct");
        return replies;
    }

    @Test
    void filtersRunOnceEachInJettysOrderAndAnAsyncResourceOutlivesThem() {
        sameAsStock(
                (environment, seen) -> {
                    add(environment, "b", "/*", noting("second", seen));
                    add(environment, "c", "/more/*", noting("third", seen));
                    Filter first = (request, response, chain) -> noting("first", seen)
                            .filter((HttpServletRequest) request, (HttpServletResponse) response, chain);
                    environment.servlets().addFilter("a", first).addMappingForUrlPatterns(null, false, "/*");
                },
                get("/more/later?ms=200"),
                get("/text"),
                get("/missing"));

        assertThat(events.get(Way.CONNECTOR))
                .startsWith(
                        "first REQUEST",
                        "second REQUEST",
                        "third REQUEST",
                        "third returned, async true",
                        "second returned, async true",
                        "first returned, async true",
                        "first REQUEST");
    }

    @Test
    void aFilterCanAnswerByItselfOrAddToAReplyThatHasNoEntity() {
        List<String> replies = sameAsStock(
                (environment, seen) -> add(environment, "gate", "/*", (request, response, chain) -> {
                    switch (String.valueOf(request.getQueryString())) {
                        case "refuse" -> response.sendError(401, "Log in");
                        case "redirect" -> response.sendRedirect("login");
                        case "write" -> response.getWriter().print("from the filter");
                        case "throw" -> throw new ServletException("broken");
                        default -> chain.doFilter(request, response);
                    }
                    response.setHeader("X-After", "yes");
                }),
                get("/text?refuse"),
                get("/text?redirect"),
                get("/text?write"),
                get("/text?throw"),
                get("/more/nothing"),
                call("HEAD /text", null),
                get("/text"));

        assertThat(replies)
                .map(reply -> reply.substring(0, 3) + " " + reply.contains("x-after"))
                .containsExactly("401 true", "302 false", "200 true", "500 false", "204 true", "200 true", "200 false");
    }

    @Test
    void anErrorPageRunsTheErrorFiltersAndNotTheRequestFiltersAgain() {
        List<String> replies = sameAsStock(
                (environment, seen) -> {
                    ErrorPageErrorHandler pages = new ErrorPageErrorHandler();
                    pages.addErrorPage(403, "/more/error");
                    environment.getApplicationContext().setErrorHandler(pages);
                    add(environment, "both", "/*", noting("both", seen), DispatcherType.ERROR);
                    add(environment, "gate", "/*", (request, response, chain) -> {
                        seen.add("gate");
                        response.sendError(403);
                    });
                },
                get("/text"));

        assertThat(replies.get(0)).endsWith("page for 403");
        assertThat(events.get(Way.CONNECTOR)).containsOnlyOnce("gate", "both REQUEST", "both ERROR");
    }

    @Test
    void aFilterCanForwardRewriteReadTheFormAndCastToJettysClasses() {
        List<String> replies = sameAsStock(
                (environment, seen) -> add(environment, "all", "/*", (request, response, chain) -> {
                    Request core = ((ServletApiRequest) request).getRequest();
                    seen.add(core.getHttpURI() + " " + request.getParameter("a"));
                    switch (request.getRequestURI()) {
                        case "/forward" ->
                            request.getRequestDispatcher("/text?n=3").forward(request, response);
                        case "/rewrite" -> chain.doFilter(rewritten(request), response);
                        default -> chain.doFilter(request, response);
                    }
                }),
                get("/forward"),
                get("/rewrite"),
                call("POST /more/form", "a=K%C3%B6ln", "Content-Type: application/x-www-form-urlencoded"));

        assertThat(replies.get(0)).endsWith("\nxxx");
        assertThat(replies.get(1)).endsWith("\nxx");
        assertThat(replies.get(2)).contains("form K");
    }

    private static HttpServletRequest rewritten(HttpServletRequest request) {
        return new HttpServletRequestWrapper(request) {
            @Override
            public String getRequestURI() {
                return "/text";
            }
        };
    }

    @Test
    void aFilterOnEveryServletsNameRunsWhateverItsDispatcherTypes() {
        sameAsStock(
                (environment, seen) -> {
                    Filter any = (request, response, chain) -> {
                        seen.add("run");
                        chain.doFilter(request, response);
                    };
                    environment
                            .servlets()
                            .addFilter("any", any)
                            .addMappingForServletNames(EnumSet.of(DispatcherType.ERROR), true, "*");
                },
                get("/text"));

        assertThat(events.get(Way.CONNECTOR)).containsExactly("run");
    }

    @Test
    void aFilterCanSuspendARequestAndHearOfItsTimeout() {
        List<String> replies = sameAsStock(
                (environment, seen) -> add(environment, "wait", "/*", (request, response, chain) -> {
                    AsyncContext async = request.startAsync();
                    async.setTimeout(50);
                    async.addListener(new Waiting(seen, request.getQueryString() != null));
                }),
                get("/text?dispatch"),
                get("/text"));

        assertThat(replies).map(reply -> reply.substring(0, 3)).containsExactly("200", "500");
        assertThat(events.get(Way.CONNECTOR)).containsExactly("timeout", "complete", "timeout", "complete");
    }

    private record Waiting(List<String> seen, boolean dispatches) implements AsyncListener {
        @Override
        public void onTimeout(AsyncEvent event) {
            seen.add("timeout");
            if (dispatches) {
                event.getAsyncContext().dispatch();
            }
        }

        @Override
        public void onComplete(AsyncEvent event) {
            seen.add("complete");
        }

        @Override
        public void onError(AsyncEvent event) {
            seen.add("error");
        }

        @Override
        public void onStartAsync(AsyncEvent event) {
            seen.add("restart");
        }
    }

    @Test
    void aResourceCanUseTheServletRequestsOwnAsyncContext() {
        assertThat(sameAsStock((environment, seen) -> {}, get("/more/own")).get(0))
                .contains("AsyncContext timeout");
    }

    @ParameterizedTest
    @CsvSource({"-1, 429, unavailable", "20, 200, delayed"})
    void theDosFilterRefusesOrDelaysAClientThatIsTooFast(String delay, int status, String header) {
        RunningService service = startWith(Way.CONNECTOR, YAML, (environment, seen) -> {
            FilterRegistration.Dynamic dos = environment.servlets().addFilter("dos", DoSFilter.class);
            dos.setInitParameters(Map.of("maxRequestsPerSec", "1", "delayMs", delay));
            dos.addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST, DispatcherType.ASYNC), true, "/*");
        });

        assertThat(service.get("/text").summary()).isEqualTo("200 xx");
        await().pollInterval(Duration.ofMillis(1)).untilAsserted(() -> {
            RawReply reply = service.get("/text");
            assertThat(reply.status() + " " + reply.header("DoSFilter")).isEqualTo(status + " " + header);
        });
        assertThat(service.laneOf("GET /text")).isEqualTo("direct: runs DoSFilter");
    }

    private record Listening(List<String> seen) implements ServletRequestListener, ServletRequestAttributeListener {
        @Override
        public void requestInitialized(ServletRequestEvent event) {
            seen.add("begun");
            event.getServletRequest().setAttribute("a", 1);
        }

        @Override
        public void requestDestroyed(ServletRequestEvent event) {
            seen.add("ended");
        }

        @Override
        public void attributeAdded(ServletRequestAttributeEvent event) {
            seen.add("added " + event.getName());
        }
    }

    @Test
    void listenersHearOfEachRequestAndItsAttributes() {
        sameAsStock(
                (environment, seen) -> environment.servlets().addServletListeners(new Listening(seen)),
                get("/text"),
                get("/more/later?ms=200"));

        assertThat(events.get(Way.CONNECTOR)).startsWith("begun", "added a").endsWith("ended");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void jettysCrossOriginHandlerRunsInsideTheContext(boolean deliversOthers) {
        List<String> replies = sameAsStock(
                (environment, seen) -> {
                    CrossOriginHandler cors = new CrossOriginHandler();
                    cors.setAllowedOriginPatterns(Set.of("http://a.test"));
                    cors.setDeliverNonAllowedOriginRequests(deliversOthers);
                    environment.getApplicationContext().insertHandler(cors);
                },
                get("/text?n=300", "Origin: http://a.test", "Accept-Encoding: gzip"),
                call("OPTIONS /text", null, "Origin: http://a.test", "Access-Control-Request-Method: PUT"),
                get("/text", "Origin: http://b.test"),
                call("OPTIONS /text", null, "Origin: http://b.test", "Access-Control-Request-Method: PUT"),
                get("/text"),
                get("/missing", "Origin: http://a.test"));

        assertThat(replies.subList(0, 2)).allMatch(reply -> reply.contains("access-control-allow-origin"));
        assertThat(replies.get(2)).startsWith(deliversOthers ? "200" : "400");
    }

    @Test
    void aFiltersErrorIsSentEvenIfItPassesTheRequestOnToAResourceThatStreams() {
        RunningService service = startWith(
                Way.CONNECTOR,
                YAML,
                (environment, seen) -> add(environment, "gate", "/*", (request, response, chain) -> {
                    response.sendError(401);
                    chain.doFilter(request, response);
                }));

        assertThat(service.get("/text?n=100000").status()).isEqualTo(401);
    }

    @Test
    void aRequestIsLoggedAndCountedOnlyOnceItsFiltersHaveReturned() throws Exception {
        Semaphore proceed = new Semaphore(0);
        String yaml = yamlWith(
                        "appender", "layout: {type: access-json, includes: [statusCode], requestAttributes: [late]}")
                .replace("#server", "metricPrefix: web");
        RunningService service = startWith(
                Way.CONNECTOR,
                yaml,
                (environment, seen) -> add(environment, "slow", "/*", (request, response, chain) -> {
                    chain.doFilter(request, response);
                    proceed.acquireUninterruptibly();
                    request.setAttribute("late", "set");
                }));
        Counter active = service.environment().metrics().counter("web.active-requests");

        assertThat(service.get("/text").summary()).isEqualTo("200 xx");
        await().during(Duration.ofMillis(200)).until(() -> active.getCount() == 1);
        proceed.release();
        await().until(() -> active.getCount() == 0);
        assertThat(service.logLines()).containsExactly("{\"status\":200,\"requestAttributes\":{\"late\":\"set\"}}");
    }

    @Test
    void racingFiltersResumesAndWritesEachEndARequestOnce() throws Exception {
        AtomicInteger filtered = new AtomicInteger();
        RunningService service = startWith(
                Way.CONNECTOR,
                yamlWith("server", "metricPrefix: web"),
                (environment, seen) -> add(environment, "id", "/*", (request, response, chain) -> {
                    filtered.incrementAndGet();
                    response.setHeader("X-Id", request.getHeader("X-Id"));
                    chain.doFilter(request, response);
                }));
        List<String> targets = List.of("/more/later?ms=0", "/text", "/more/nothing", "/text?n=20000", "/missing");

        Crowd.run(8, seed -> {
            Random random = new Random(seed);
            try (RawClient client = new RawClient(service.port())) {
                for (int i = 0; i < 300; i++) {
                    String target = targets.get(random.nextInt(targets.size()));
                    RawReply reply = client.send(RawClient.request("GET " + target, null, "X-Id: " + seed + "-" + i))
                            .read();
                    assertThat(reply.header("X-Id")).isEqualTo(seed + "-" + i);
                    assertThat(reply.status()).isIn(200, 204, 404);
                }
            }
        });

        MetricRegistry metrics = service.environment().metrics();
        await().until(() -> metrics.timer("web.requests").getCount() == 2400);
        assertThat(metrics.counter("web.active-requests").getCount()).isZero();
        assertThat(filtered).hasValue(2400);
        assertThat(service.logLines()).hasSize(2400);
    }
}
