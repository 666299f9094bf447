package dev.fairing.bench.harness;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.bench.resources.Deployment;
import dev.fairing.bench.resources.Product;
import java.util.List;
import java.util.OptionalDouble;

/**
 * The cases of a service with PostgreSQL, a bearer login, three servlet filters, a JSON request log and a line of its own
 * log for each request, on default JVM flags.
 */
final class RealService {
    private static final Call ROW = products("/products/1", 1);
    private static final Call LIST = products("/products?count=100", 100);
    private static final Call GREETING = Catalog.HELLO.with("Accept-Encoding", "gzip");
    private static final String TLS_PORT = "-Ddw.server.applicationConnectors[1].";

    static final Case SERVICE = Case.of(
            "service",
            "A service with a database",
            new Comparison(
                    List.of(
                            row("Greeting, flat out", GREETING, Traffic.FLAT_OUT, 5.5, 10),
                            row("Greeting, 3,000/s", GREETING, new Arrivals(3000), 2.8, 4.5),
                            row("Greeting, 500/s", GREETING, new Arrivals(500), 2.5, 4),
                            row("One row, flat out", ROW, Traffic.FLAT_OUT, 1.4, 2),
                            row("One row, 500/s", ROW, new Arrivals(500), 1.4, 2),
                            row("40 kB list, flat out", LIST, Traffic.FLAT_OUT, 1.6, 2),
                            row("40 kB list, 200/s", LIST, new Arrivals(200), 1.6, 2),
                            row(
                                    "Waits, 1.4 kB, flat out",
                                    products("/products/waited?count=4", 4),
                                    Traffic.FLAT_OUT,
                                    2.2,
                                    3),
                            row(
                                    "Waits, 27 kB, flat out",
                                    products("/products/waited?count=68", 68),
                                    Traffic.FLAT_OUT,
                                    2.2,
                                    3)),
                    GREETING),
            running(Catalog.DROPWIZARD, "Stock", "json-log.yml"),
            running(Catalog.BUNDLE, "The bundle", "json-log.yml"),
            running(Catalog.CONNECTOR, "The connector", "json-log.yml"));

    static final Case CACHE = Case.of(
            "cache",
            "The reply cache",
            new CachedList(
                    LIST,
                    Call.get("/products/open?count=100", LIST.fields()).with("Accept-Encoding", "gzip"),
                    GREETING),
            running(Catalog.DROPWIZARD, "Stock", "json-log.yml"),
            running(Catalog.CONNECTOR, "The connector", "json-log.yml"),
            running(
                    Catalog.CONNECTOR,
                    "The connector, cached",
                    "json-log.yml",
                    "-Dfairing.cache=ProductRoutes#list=5s,ProductRoutes#open=5s:shared"));

    private static final Server STOCK_TLS = running(Catalog.DROPWIZARD, "Stock", "tls.yml");
    private static final Server CONNECTOR_TLS =
            running(Catalog.CONNECTOR, "The connector", "tls.yml", TLS_PORT + "type=fairing-https");

    static final Case TLS = Case.of(
            "tls",
            "The same service over TLS",
            new Comparison(
                    List.of(
                            new Comparison.Row("A full handshake and a greeting", GREETING, Traffic.HANDSHAKES, null),
                            new Comparison.Row("Greeting", GREETING, Traffic.FLAT_OUT_TLS, null),
                            new Comparison.Row(
                                    "Waits, 400 kB, no gzip",
                                    products("/products/waited?count=1000", 1000)
                                            .with("Accept-Encoding", "identity"),
                                    Traffic.FLAT_OUT_TLS,
                                    null)),
                    GREETING),
            STOCK_TLS,
            withConscrypt(STOCK_TLS),
            CONNECTOR_TLS,
            withConscrypt(CONNECTOR_TLS));

    private RealService() {}

    private static Comparison.Row row(String title, Call call, Traffic traffic, double must, double aim) {
        return new Comparison.Row(title, call, traffic, new Ratio.Target(must, OptionalDouble.of(aim)));
    }

    private static Call products(String target, int count) {
        return Call.get(target, "\"products\":" + new ObjectMapper().valueToTree(Product.first(count)))
                .with("Authorization", "Bearer " + Deployment.TOKEN)
                .with("Accept-Encoding", "gzip");
    }

    private static Server running(Server base, String title, String yaml, String... options) {
        return base.sibling(
                        base.name(), title, "-Dbench.production=true", "-Dbench.filters=true", "-Dbench.yaml=" + yaml)
                .sibling(base.name(), title, options)
                .withDefaultFlags();
    }

    private static Server withConscrypt(Server server) {
        return server.variant("Conscrypt", "-Dbench.conscrypt=true", TLS_PORT + "jceProvider=Conscrypt");
    }
}
