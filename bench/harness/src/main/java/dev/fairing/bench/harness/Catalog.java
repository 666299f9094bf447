package dev.fairing.bench.harness;

import static dev.fairing.bench.harness.Mode.PINNED;
import static dev.fairing.bench.harness.Mode.UNPINNED;

import dev.fairing.bench.harness.Production.Service;
import dev.fairing.bench.harness.Server.Log;
import dev.fairing.bench.resources.Setup;
import jakarta.ws.rs.POST;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** Every server, case and ratio of the benchmark. Add new ones here. */
final class Catalog {
    private Catalog() {}

    // Servers. Each names its module under bench/.

    static final Server NETTY = Server.mainClass("netty", "Bare Netty", "netty", "NettyServer");
    static final Server NETTY_POOL = NETTY.sibling("netty-pool", "Bare Netty, fixed pool", "-Dbench.pool=true");
    static final Server JETTY = Server.mainClass("jetty", "Raw Jetty, blocking", "jetty", "JettyServer");
    static final Server JETTY_NON_BLOCKING =
            JETTY.sibling("jetty-nonblocking", "Raw Jetty, non-blocking", "-Dbench.nonBlocking=true");
    static final Server DROPWIZARD = Server.mainClass("dropwizard", "Dropwizard", "dropwizard", "DropwizardServer")
            .validatingAndLogging(Log.MAY_DROP);
    static final Server QUARKUS = Server.file("quarkus", "Quarkus REST", "quarkus", "quarkus-app/quarkus-run.jar")
            .validatingAndLogging(Log.MAY_DROP);
    static final Server FAIRING = Server.mainClass("fairing", "Fairing", "fairing", "StandaloneServer")
            .validatingAndLogging(Log.LOSSLESS);
    static final Server FAIRING_NON_BLOCKING =
            FAIRING.sibling("fairing-nonblocking", "Fairing, `@NonBlocking`", "-Dbench.nonBlocking=true");

    static final Server VERTX = Server.mainClass("vertx", "Vert.x Web", "vertx", "VertxServer");
    static final Server HELIDON = Server.mainClass("helidon", "Helidon SE", "helidon", "HelidonServer")
            .onJdk25("helidon");
    static final Server FAIRING_25 = FAIRING.onJdk25("fairing-25");
    static final Server QUARKUS_DEPLOYED = Server.file(
                    "quarkus", "Quarkus REST, deployed", "quarkus-deployed", "quarkus-app/quarkus-run.jar")
            .validatingAndLogging(Log.MAY_DROP);
    static final Server FAIRING_DEPLOYED = Server.mainClass("fairing", "Fairing, deployed", "fairing", "DeployedServer")
            .validatingAndLogging(Log.LOSSLESS);

    static final Server BUNDLE = Server.mainClass("bundle", "Dropwizard with the bundle", "bundle", "BundleServer")
            .validatingAndLogging(Log.LOSSLESS);
    static final Server CONNECTOR = BUNDLE.sibling(
            "connector", "Dropwizard with the connector", "-Ddw.server.applicationConnectors[0].type=fairing");

    static final Server AGENT = DROPWIZARD
            .sibling("agent", "Dropwizard with the agent", Launcher.FAIRING_AGENT)
            .logging(Log.LOSSLESS);

    static final Server FLOOR = Server.file("floor", "The kernel's floor: a C loop", "floor", "floor.c");
    static final Server DROPWIZARD_500 = DROPWIZARD.withRoutes(500);
    static final Server FAIRING_500 = FAIRING.withRoutes(500);
    static final Server FAIRING_5 = FAIRING.withRoutes(5);
    static final Server FAIRING_SMALL =
            FAIRING.variant("64 MB heap, 64 MB direct", "-Xms64m", "-Xmx64m", "-XX:MaxDirectMemorySize=64m");

    private static final Server LADDER = Server.mainClass("ladder", "", "dropwizard", "LadderServer");
    static final Server QUEUE = step("queue", "A larger log queue").validatingAndLogging(Log.MAY_DROP);
    static final Server SERIALIZER = step("serializer", "A custom serializer").validatingAndLogging(Log.MAY_DROP);
    static final Server STREAMING = step("streaming", "Streaming Jackson").validatingAndLogging(Log.MAY_DROP);
    static final Server SERVLET = step("servlet", "A servlet in Dropwizard").logging(Log.MAY_DROP);
    static final Server JETTY_SERVLET = Server.mainClass("jetty-servlet", "A Jetty servlet", "jetty", "ServletServer");

    static final Server JERSEY = framework("jersey", "Jersey", "org.glassfish.jersey.servlet.ServletContainer");
    static final Server RESTEASY =
            framework("resteasy", "RESTEasy", "org.jboss.resteasy.plugins.server.servlet.HttpServletDispatcher");
    static final Server CXF = framework("cxf", "CXF", "org.apache.cxf.jaxrs.servlet.CXFNonSpringJaxrsServlet");
    static final Server FAIRING_PLAIN = Server.mainClass("fairing", "Fairing", "fairing", "StandaloneServer")
            .logging(Log.LOSSLESS)
            .sibling("fairing", "Fairing", "-Dbench.resources=dev.fairing.examples.greeting.Greeting");

    static final Server DROPWIZARD_CONTENT =
            Server.mainClass("dropwizard", "Dropwizard", "dropwizard", "ContentServer");
    static final Server FAIRING_CONTENT = Server.mainClass("fairing", "Fairing", "fairing", "ContentServer");

    static final Server TOKENS = Server.mainClass("fairing", "Fairing", "tokens", "FairingTokens");
    static final Server TOKENS_NETTY =
            Server.mainClass("netty", "Netty and protobuf, a script a request", "tokens", "ScriptEach");
    static final Server TOKENS_GATHERED = TOKENS_NETTY.sibling(
            "netty-gathered", "Netty and protobuf, a script a request, gathered writes", "-Dbench.gather=true");
    static final Server TOKENS_CHECKING = TOKENS_GATHERED.sibling(
            "netty-ids", "Netty and protobuf, gathered writes, an id check in its script", "-Dbench.ids=true");
    static final Server TOKENS_NO_IDS = TOKENS.sibling("fairing-no-ids", "Fairing, requests without ids");
    static final Server TOKENS_REPLICA = TOKENS.sibling("fairing-replica", "Fairing, with a replica to wait for");
    static final Server TOKENS_CLUSTER =
            TOKENS.sibling("fairing-cluster", "Fairing, ten keys on a Redis Cluster of three");
    static final Server TOKENS_SPRING =
            Server.mainClass("spring", "Spring MVC and JSON, a script a request", "spring", "SpringTokens");

    // Cases, in running order. A server that is in several keeps its JVM from one to the next.

    static final Call HELLO = Call.get("/hello-world?name=Ada", "\"content\":\"Hello, Ada!\"")
            .refusing(Call.get("/hello-world?name=Adelaide", ""));
    private static final Call ORDER = Call.post(
                    "/orders", Orders.json(2), "\"customer\":\"Ada Lovelace\",\"cents\":27500")
            .refusing(Call.post("/orders", Orders.json(0), ""));
    private static final Call ITEM = Call.post(
                    "/realistic",
                    "{\"name\":\"Difference engine\",\"quantity\":1,\"note\":\"Handle with care\"}",
                    "\"owner\":\"ada\",\"name\":\"Difference engine\"")
            .loggedIn()
            .refusing(Call.post("/realistic", "{\"name\":\"\",\"quantity\":0}", "")
                    .loggedIn());
    private static final long TWO_GB = 2L << 30;

    static final Case GREETING = Case.of(
            "greeting",
            "The greeting",
            new Load(HELLO, 64, null),
            NETTY,
            JETTY,
            JETTY_NON_BLOCKING,
            DROPWIZARD,
            QUARKUS,
            FAIRING,
            FAIRING_NON_BLOCKING,
            BUNDLE,
            CONNECTOR);
    static final Case PEERS = Case.of(
            "peers",
            "The greeting on servers without Jakarta REST",
            new Load(HELLO, 64, null),
            VERTX,
            FAIRING,
            FAIRING_NON_BLOCKING,
            HELIDON,
            FAIRING_25);
    static final Case DEPLOYED = Case.of(
            "deployed",
            "The greeting with a login, CORS, request ids and JSON logs",
            new Deployed(new Load(
                    HELLO.fromTheShop()
                            .refusing(Call.get("/hello-world?name=Adelaide", "").fromTheShop()),
                    64,
                    null)),
            QUARKUS_DEPLOYED,
            FAIRING_DEPLOYED);
    static final Case START_ALONE = Case.of(
            "start-alone",
            "From launch to the first greeting, standalone",
            new StartUp(HELLO),
            NETTY,
            QUARKUS,
            FAIRING);
    static final Case REALISTIC = Case.of(
            "realistic",
            "A realistic Dropwizard route",
            new Load(ITEM, 64, null),
            DROPWIZARD,
            BUNDLE,
            CONNECTOR,
            AGENT);
    static final Production PRODUCTION = new Production("production", "A deployed service", HELLO, server -> server);
    static final Production PRODUCTION_DEFAULTS = new Production(
            "production-defaults", "A deployed service, default JVM flags", HELLO, Server::withDefaultFlags);
    static final Production TRACED =
            new Production("traced", "A deployed service with OpenTelemetry's agent", HELLO, Collector::traced);
    static final Case START_UP =
            Case.of("start-up", "From launch to the first greeting", new StartUp(HELLO), DROPWIZARD, BUNDLE, CONNECTOR);
    static final Case POST =
            Case.of("post", "A validated 2 KB JSON POST", new Load(ORDER, 64, null), DROPWIZARD, FAIRING);
    static final Case SLEEP_2 = sleep(2);
    static final Case SLEEP_20 = sleep(20);
    static final Case ROUTES = Case.of(
            "routes",
            "A templated route",
            new Load(RouteClasses.CALL, 64, null),
            DROPWIZARD_500,
            FAIRING_500,
            FAIRING_5);
    static final Case UPLOAD = Case.of("upload", "A 2 GB upload", new Transfer(true, TWO_GB), FAIRING_SMALL);
    static final Case DOWNLOAD = Case.of("download", "A 2 GB download", new Transfer(false, TWO_GB), FAIRING_SMALL);

    static final Case IDLE =
            Case.of("idle", "10,000 idle connections beside live traffic", new IdleCrowd(HELLO, 10_000), FAIRING_SMALL);
    static final Case SOAK =
            Case.of("soak", "Five minutes of greetings and orders", new Soak(List.of(HELLO, ORDER), 5), FAIRING_SMALL);

    static final Case STEPS = Case.of(
            "ladder",
            "The ladder of tuning by hand",
            new Load(HELLO, 64, null),
            DROPWIZARD,
            QUEUE,
            SERIALIZER,
            STREAMING,
            SERVLET,
            JETTY_SERVLET,
            JETTY,
            BUNDLE,
            CONNECTOR,
            FAIRING);
    static final Case FRAMEWORKS = Case.of(
            "frameworks",
            "One resource class on four implementations",
            new FewConnections(HELLO, List.of(1, 2, 4, 8, 16), FAIRING_PLAIN),
            JERSEY,
            RESTEASY,
            CXF,
            FAIRING_PLAIN);
    static final Case LATENCY = Case.of(
            "latency",
            "Latency at a fixed rate",
            new FixedRate(HELLO, 1_000, watched(JETTY), FAIRING),
            watched(JETTY),
            watched(JETTY_SERVLET),
            watched(DROPWIZARD),
            FAIRING);
    static final Case LANGUAGES = new Case(
            "languages",
            "The greeting in five languages on Fairing",
            new Languages(new Load(HELLO, 64, null)),
            Stream.of("Java", "Kotlin", "Scala", "Groovy", "Clojure")
                    .map(Catalog::language)
                    .toList());
    static final Case GENERATOR =
            Case.of("generator", "The load tool against bare Netty", new GeneratorCheck(HELLO), NETTY);

    static final Case VIEWS = Case.of("views", "600 large replies a second", new ViewTraffic(HELLO), FAIRING_CONTENT);
    static final Case VIEW_CPU = Case.of(
            "view-cpu",
            "A 600 kB document with gzip accepted",
            new LargeReplies(
                    HELLO,
                    Map.of(DROPWIZARD_CONTENT, "/documents/600", FAIRING_CONTENT, "/views/600"),
                    "gzip",
                    new Ratio.Target(30, OptionalDouble.empty()),
                    true),
            DROPWIZARD_CONTENT,
            FAIRING_CONTENT);
    static final Case ASSETS = Case.of(
            "assets",
            "Swagger UI's script as a browser asks for it",
            new LargeReplies(
                    HELLO,
                    Map.of(DROPWIZARD_CONTENT, "/assets/" + Setup.SCRIPT, FAIRING_CONTENT, "/assets/" + Setup.SCRIPT),
                    "gzip, deflate, br, zstd",
                    new Ratio.Target(2, OptionalDouble.empty()),
                    false),
            DROPWIZARD_CONTENT,
            FAIRING_CONTENT);
    static final Case PUBLISH = Case.of(
            "publish",
            "From publishing a 600 kB view to Kafka until it is served",
            new Publishing(HELLO),
            FAIRING_CONTENT);
    static final Case TAKES = Case.of(
            "tokens",
            "Takes from one hot key",
            new Takes(HELLO),
            TOKENS,
            TOKENS_CHECKING,
            TOKENS_GATHERED,
            TOKENS_NO_IDS,
            TOKENS_REPLICA,
            TOKENS_CLUSTER,
            TOKENS_NETTY,
            TOKENS_SPRING);

    static final List<Case> CASES = List.of(
            RealService.SERVICE,
            RealService.CACHE,
            RealService.TLS,
            PRODUCTION.asCase(),
            PRODUCTION_DEFAULTS.asCase(),
            TRACED.asCase(),
            GREETING,
            PEERS,
            DEPLOYED,
            STEPS,
            REALISTIC,
            POST,
            SLEEP_2,
            SLEEP_20,
            ROUTES,
            UPLOAD,
            DOWNLOAD,
            IDLE,
            SOAK,
            START_UP,
            START_ALONE,
            FRAMEWORKS,
            LATENCY,
            LANGUAGES,
            GENERATOR,
            VIEWS,
            VIEW_CPU,
            ASSETS,
            PUBLISH,
            TAKES);

    // Ratios. Higher is better in all of them.

    static final List<Ratio> RATIOS = List.of(
            PRODUCTION.gain(Service.BARE).mustReach(PINNED, 6, 10),
            PRODUCTION.gain(Service.FILTERS).mustReach(PINNED, 5, 8),
            PRODUCTION.gain(Service.JSON_LOG).mustReach(PINNED, 5.5, 8),
            PRODUCTION_DEFAULTS.gain(Service.BARE).mustReach(PINNED, 6, 10),
            PRODUCTION_DEFAULTS.gain(Service.FILTERS).mustReach(PINNED, 5, 8),
            PRODUCTION_DEFAULTS.gain(Service.JSON_LOG).mustReach(PINNED, 5.5, 8),
            TRACED.gain(Service.BARE).mustReach(PINNED, 2, 4),
            TRACED.gain(Service.FILTERS).mustReach(PINNED, 2, 4),
            TRACED.gain(Service.JSON_LOG).mustReach(PINNED, 2, 4),
            Ratio.cpu(GREETING, JETTY, FAIRING).mustReach(PINNED, 1.0, 1.4).mustReach(UNPINNED, 1.0),
            Ratio.cpu(GREETING, DROPWIZARD, FAIRING).mustReach(PINNED, 7, 10).mustReach(UNPINNED, 5),
            Ratio.cpu(GREETING, QUARKUS, FAIRING).mustReach(PINNED, 2.5, 4),
            Ratio.cpu(GREETING, NETTY, FAIRING_NON_BLOCKING).mustReach(PINNED, 0.8, 1.0),
            Ratio.cpu(PEERS, VERTX, FAIRING),
            Ratio.cpu(PEERS, VERTX, FAIRING_NON_BLOCKING),
            Ratio.cpu(PEERS, HELIDON, FAIRING_25),
            Ratio.cpu(DEPLOYED, QUARKUS_DEPLOYED, FAIRING_DEPLOYED).mustReach(PINNED, 2.5, 4),
            Ratio.startUp(START_ALONE, QUARKUS, FAIRING).mustReach(UNPINNED, 1 / 0.7, 2),
            Ratio.cpu(GREETING, DROPWIZARD, CONNECTOR).mustReach(PINNED, 6, 10),
            Ratio.cpu(GREETING, DROPWIZARD, BUNDLE).mustReach(PINNED, 3, 4),
            Ratio.cpu(REALISTIC, DROPWIZARD, CONNECTOR).mustReach(PINNED, 4.5, 6),
            Ratio.cpu(REALISTIC, DROPWIZARD, BUNDLE).mustReach(PINNED, 2.5, 4),
            Ratio.cpu(REALISTIC, CONNECTOR, AGENT),
            Ratio.startUp(START_UP, DROPWIZARD, CONNECTOR).mustReach(1 / 1.1),
            Ratio.startUp(START_UP, DROPWIZARD, BUNDLE).mustReach(1 / 1.1),
            Ratio.cpu(POST, DROPWIZARD, FAIRING).mustReach(3),
            Ratio.throughput(SLEEP_2, FAIRING, NETTY_POOL).mustReach(0.9),
            Ratio.throughput(SLEEP_20, FAIRING, NETTY_POOL).mustReach(0.9),
            Ratio.cpu(ROUTES, DROPWIZARD_500, FAIRING_500).mustReach(3),
            Ratio.cpu(ROUTES, FAIRING_5, FAIRING_500).mustReach(1 / 1.1));

    private static Case sleep(int millis) {
        Load load = new Load(Call.get("/sleep?millis=" + millis, "\"millis\":" + millis), 256, HELLO);
        return Case.of("sleep-" + millis, "A route that sleeps " + millis + " ms", load, NETTY_POOL, FAIRING);
    }

    private static Server step(String name, String title) {
        return LADDER.sibling(name, title, "-Dbench.step=" + name);
    }

    private static Server framework(String name, String title, String servlet) {
        return JETTY_SERVLET.inModule(name, title, "-Dbench.servlet=" + servlet);
    }

    private static Server watched(Server jetty) {
        return jetty.sibling(jetty.name(), jetty.title(), "-Dbench.vitals=true");
    }

    private static Server language(String title) {
        String name = title.toLowerCase(Locale.ROOT);
        return Server.mainClass(name, title, "languages", "LanguageServer")
                .logging(Log.LOSSLESS)
                .sibling(name, title, "-Dbench.language=" + name);
    }
}
