package dev.fairing.dropwizard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.Counter;
import com.codahale.metrics.Meter;
import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.Timer;
import dev.fairing.dropwizard.Play.Client;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.lifecycle.Managed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionFactory;
import org.eclipse.jetty.io.Connection;

/** A service that performs {@link Play}s, with their client. After each it checks that nothing is left of the request. */
final class Theatre implements AutoCloseable {
    private static final Pattern LOGGED = Pattern.compile("\"POST \\S+\\?(\\d+) HTTP/1.1\" (\\d+) ");

    private final RunningService service;
    private final ExecutorService clients = Executors.newCachedThreadPool();
    private final AtomicInteger sockets = new AtomicInteger();
    private volatile Performance current;

    @Path("/play")
    public final class Stages {
        @POST
        public void plain(InputStream body, @Suspended AsyncResponse async) {
            current.asResource(body, async);
        }

        @POST
        @Path("{any: filtered|inline}")
        public void filtered(InputStream body, @Suspended AsyncResponse async) {
            current.asResource(body, async);
        }

        @POST
        @Path("jersey")
        @OnJersey
        public void onJersey(InputStream body, @Suspended AsyncResponse async) {
            current.asResource(body, async);
        }

        @GET
        @Path("next")
        public String next() {
            current.journal.add("the next request");
            return "next";
        }

        @GET
        @Path("other")
        public String other() {
            return "other";
        }
    }

    Theatre(Way way, java.nio.file.Path folder) {
        service = RunningService.of(way, folder, RunningService.yamlWith("server", "metricPrefix: web"), this::setUp);
        if (way != Way.STOCK) {
            assertThat(service.laneOf("POST /play")).startsWith(way == Way.BUNDLE ? "filtered" : "direct");
        }
    }

    private void setUp(Environment environment) {
        environment.jersey().register(new Stages());
        ServiceTest.filter(
                environment, "/play/filtered", (request, response, chain) -> chain.doFilter(request, response));
        ServiceTest.filter(
                environment, "/play/inline", (request, response, chain) -> current.asServlet(request, response));
        ServiceTest.servlet(environment, "/servlet", (request, response) -> current.asServlet(request, response));
        environment.lifecycle().manage(new Managed() {
            @Override
            public void stop() {
                Optional.ofNullable(current).ifPresent(last -> last.journal.add("managed objects stop"));
            }
        });
        environment
                .lifecycle()
                .addServerLifecycleListener(
                        server -> server.getConnectors()[0].addEventListener(new Connection.Listener() {
                            @Override
                            public void onOpened(Connection connection) {
                                sockets.incrementAndGet();
                            }

                            @Override
                            public void onClosed(Connection connection) {
                                sockets.decrementAndGet();
                            }
                        }));
    }

    /** What the client got, what the application saw, and what was counted. With {@code stop}, the service stops meanwhile. */
    @SuppressWarnings("FutureReturnValueIgnored")
    List<String> perform(Play play, int number, boolean stop) throws Exception {
        Performance performance = new Performance(play);
        current = performance;
        MetricRegistry metrics = service.environment().metrics();
        Timer timer = metrics.timer("web.post-requests");
        Meter failures = metrics.meter("web.5xx-responses");
        Counter active = metrics.counter("web.active-requests");
        Counter dispatches = metrics.counter("web.active-dispatches");
        long posts = timer.getCount();
        long errors = failures.getCount();
        int port = service.port();
        List<String> seen = new ArrayList<>();
        Future<?> stopped = CompletableFuture.completedFuture(null);
        try (RawClient client = new RawClient(port)) {
            clients.submit(() -> send(play, number, client));
            Future<List<String>> replies = clients.submit(() -> {
                if (play.client() == Client.STALLS) {
                    // A reply that fills the socket's buffers would keep the application from its work.
                    performance
                            .atWork
                            .copy()
                            .completeOnTimeout(null, 200, TimeUnit.MILLISECONDS)
                            .join();
                }
                return play.client() == Client.PIPELINES ? List.of(read(client), read(client)) : List.of(read(client));
            });
            performance.atWork.get(20, TimeUnit.SECONDS);
            if (play.client() == Client.RESETS) {
                client.reset();
            }
            // Whatever the server would wrongly begin now has the time of a whole other request.
            assertThat(service.get("/play/other").status()).isEqualTo(200);
            if (stop) {
                stopped = clients.submit(service::close);
                quickly().untilAsserted(() -> assertThatThrownBy(() -> new RawClient(port).close()));
            }
            performance.mayGoOn.complete(null);
            seen.addAll(replies.get(20, TimeUnit.SECONDS));
            performance.ended.get(20, TimeUnit.SECONDS);
        }
        stopped.get();
        quickly().untilAsserted(() -> {
            assertThat(timer.getCount() - posts).as("counted").isOne();
            assertThat(active.getCount()).as("active").isZero();
            assertThat(dispatches.getCount()).as("threads").isZero();
            assertThat(stop ? 0 : sockets.get()).as("sockets").isZero();
        });
        seen.addAll(performance.journal);
        seen.add("errors " + (failures.getCount() - errors));
        return seen;
    }

    private static ConditionFactory quickly() {
        return await().pollInSameThread().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(1));
    }

    private static void send(Play play, int number, RawClient client) {
        play.writes(number).forEach(client::send);
        if (play.client() == Client.HALF_CLOSES) {
            client.shutdownOutput();
        }
    }

    private static String read(RawClient client) {
        try {
            RawReply reply = client.read();
            return reply.status() + (reply.status() < 500 ? " with " + reply.bytes().length + " bytes" : "");
        } catch (UncheckedIOException torn) {
            return torn.getCause() instanceof SocketTimeoutException ? "no reply" : "torn";
        }
    }

    /** Stops the service, and gives the logged statuses of each play by its number. */
    Map<Integer, List<String>> logged() throws IOException {
        Map<Integer, List<String>> statuses = new TreeMap<>();
        for (String line : service.logLines()) {
            Matcher play = LOGGED.matcher(line);
            if (play.find()) {
                statuses.computeIfAbsent(Integer.parseInt(play.group(1)), number -> new ArrayList<>())
                        .add(play.group(2));
            }
        }
        return statuses;
    }

    @Override
    public void close() {
        Optional.ofNullable(current).ifPresent(last -> last.mayGoOn.complete(null));
        service.close();
        clients.shutdownNow();
    }
}
