package dev.fairing.standalone.linking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.fairing.LinkException;
import dev.fairing.standalone.FairingServer;
import dev.fairing.standalone.ServerTest;
import dev.fairing.standalone.ValidationTest;
import dev.fairing.standalone.engine.AsyncTest;
import dev.fairing.standalone.routing.MatchingTest;
import dev.fairing.testkit.RawClient;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.SeBootstrap;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.net.ConnectException;
import java.net.ServerSocket;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

class StartUpTest extends ServerTest {
    @Path("/bad")
    public static class Bad {
        @QueryParam("q")
        String perRequest;

        @GET
        @Path("a")
        public void unconvertible(@QueryParam("p") Runnable p) {}

        @POST
        @Path("b")
        public void twoBodies(String one, String two) {}

        @GET
        @Path("c/{unclosed")
        public void template() {}

        @GET
        @Path("d/{x}")
        public void first() {}

        @GET
        @Path("d/{y}")
        public void second() {}

        @GET
        @Path("e")
        public void badDefault(@QueryParam("n") @DefaultValue("many") int n) {}

        @GET
        @Path("f")
        public void context(@Context Thread thread) {}

        @GET
        @Path("g/{id}")
        public void typo(@PathParam("di") String id) {}

        @GET
        @Path("h")
        public static void shared() {}

        @GET
        @Path("i")
        @Produces("json")
        public void media() {}

        @GET
        @Path("j")
        public void optional(@QueryParam("s") @Size(max = 1) Optional<String> s) {}

        @Path("k")
        public String forgotten() {
            return "";
        }

        @Path("l")
        public BadChild child() {
            return new BadChild();
        }
    }

    public static class BadChild {
        @GET
        @POST
        public void both() {}
    }

    @Path("/needy")
    public static class Needy {
        public Needy(Clock clock) {}

        @GET
        public void get() {}
    }

    @Test
    void everyProblemComesInOneMessageWithItsPlaceAndRemedy() {
        assertThatThrownBy(() -> serve(new Bad(), Needy.class, "not a resource"))
                .isInstanceOf(LinkException.class)
                .hasMessageContainingAll(
                        "15 problems",
                        "Bad#perRequest: one instance serves all requests",
                        "Bad#unconvertible: query param p has the type java.lang.Runnable",
                        "register a ParamConverterProvider",
                        "Bad#twoBodies: several parameters",
                        "Bad#template: @Path(\"c/{unclosed\") is no template: a '{' is never closed",
                        "Bad#second: it takes the same requests as Bad#first",
                        "Bad#badDefault: the default \"many\"",
                        "Bad#context: @Context cannot supply java.lang.Thread",
                        "Bad#typo: its path has no variable {di}. Add it to the @Path, or name one of [id].",
                        "Bad#shared: it is static",
                        "Bad#media: [json] holds a bad media type",
                        "Bad#optional: @Size cannot check an Optional",
                        "Bad#forgotten: it has a @Path but no HTTP method",
                        "BadChild#both: it has several HTTP methods",
                        "Needy#<init>: there is no public constructor",
                        "String: it is neither a root resource nor a provider");
    }

    @Test
    void theRouteTableSaysWhereEachRouteRuns() {
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger(FairingServer.class)).addAppender(log);
        builder.rootPath("/api");
        serve(new MatchingTest.Shops(), new AsyncTest.Resource());
        assertThat(log.list.get(0).getFormattedMessage().replaceAll(" +", " "))
                .contains(
                        "GET /api/loop event loop Resource#loop",
                        "GET /api/shops/{shop}/shelves/{shelf}/{item} worker Shelf#item",
                        "* /api/shops/{shop}/any/... worker Shops#any");
    }

    @Test
    void aPortInUseIsNamedAndNothingStaysOpen() throws IOException {
        serve(new ValidationTest.Greeting());
        int adminPort;
        try (ServerSocket free = new ServerSocket(0)) {
            adminPort = free.getLocalPort();
        }
        assertThatThrownBy(() -> FairingServer.builder()
                        .host("127.0.0.1")
                        .port(server.port())
                        .adminPort(adminPort)
                        .start())
                .hasMessageContainingAll("127.0.0.1:" + server.port(), "choose another");
        assertThatThrownBy(() -> new RawClient(adminPort)).hasCauseInstanceOf(ConnectException.class);
    }

    @Test
    void aBadSettingIsRefusedByName() {
        assertThatThrownBy(() -> builder.maxWorkers(0)).hasMessage("maxWorkers is 0. It must be at least 1");
        assertThatThrownBy(() -> builder.port(70_000)).hasMessageStartingWith("port is 70000");
    }

    @ApplicationPath("v1")
    public static class Standard extends Application {
        @Override
        public Set<Class<?>> getClasses() {
            return Set.of(ValidationTest.Greeting.class);
        }
    }

    @Test
    void theStandardBootstrapStartsAndStopsAServer() throws Exception {
        SeBootstrap.Configuration configuration = SeBootstrap.Configuration.builder()
                .port(SeBootstrap.Configuration.FREE_PORT)
                .rootPath("/root")
                .build();
        SeBootstrap.Instance instance = SeBootstrap.start(Standard.class, configuration)
                .toCompletableFuture()
                .get();
        server = instance.unwrap(FairingServer.class);
        assertThat(instance.configuration().port()).isEqualTo(server.port());
        assertThat(get("/root/v1/greeting?name=Ada")).isEqualTo("200 Ada");
        assertThat(List.of(get("/greeting"), get("/root/v1greeting"))).allMatch(reply -> reply.startsWith("404 "));
        instance.stop().toCompletableFuture().get();
        assertThatThrownBy(() -> get("/")).hasCauseInstanceOf(ConnectException.class);
        assertThat(SeBootstrap.start(
                        new Standard(),
                        SeBootstrap.Configuration.builder().protocol("FTP").build()))
                .isCompletedExceptionally();
    }

    public record Greeter(String template) {}

    @Path("/bean")
    public static class Bean {
        private final Greeter greeter;

        @Context
        UriInfo uri;

        public Bean(Greeter greeter) {
            this.greeter = greeter;
        }

        @GET
        public List<String> greet(@QueryParam("name") @NotNull String name) {
            return List.of(greeter.template().formatted(name));
        }
    }

    @Path("/api")
    public interface Api {
        @GET
        @Path("{n}")
        int twice(@PathParam("n") @Max(9) int n);
    }

    @Test
    void springBeansAreResourcesAndTheirProxiesKeepTheirAdvice() {
        AtomicInteger advised = new AtomicInteger();
        Function<ProxyFactory, Object> advise = factory -> {
            factory.addAdvice((MethodInterceptor) invocation -> {
                advised.addAndGet(
                        Set.of("greet", "twice").contains(invocation.getMethod().getName()) ? 1 : 0);
                return invocation.proceed();
            });
            return factory.getProxy();
        };
        try (AnnotationConfigApplicationContext spring = new AnnotationConfigApplicationContext()) {
            spring.registerBean(Greeter.class, () -> new Greeter("Hi, %s"));
            spring.register(Bean.class);
            spring.refresh();
            serve(advise.apply(new ProxyFactory(spring.getBean(Bean.class))), advise.apply(new ProxyFactory((Api)
                    n -> 2 * n)));
            assertThat(List.of(get("/bean?name=Ada"), get("/api/4"))).containsExactly("200 [\"Hi, Ada\"]", "200 8");
            assertThat(List.of(get("/bean"), get("/api/10"))).allMatch(reply -> reply.startsWith("400 {\"errors\""));
            assertThat(advised).hasValue(2);
        }
    }
}
