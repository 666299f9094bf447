package dev.fairing.bench.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The timed greeting of a deployed service, stock and on the connector, with more added to the service at each step.
 *
 * @param flags changes how each server's JVM is started
 */
record Production(String name, String title, Call call, UnaryOperator<Server> flags) {
    enum Service {
        BARE("bare", "Bare"),
        FILTERS("filters", "Three filters", "-Dbench.filters=true"),
        JSON_LOG("json", "Three filters, JSON log", "-Dbench.filters=true", "-Dbench.yaml=json-log.yml");

        private final String suffix;
        private final String title;

        @SuppressWarnings("ImmutableEnumChecker") // It is never changed.
        private final String[] options;

        Service(String suffix, String title, String... options) {
            this.suffix = suffix;
            this.title = title;
            this.options = options;
        }
    }

    Case asCase() {
        List<Server> servers = new ArrayList<>();
        for (Service service : Service.values()) {
            servers.addAll(List.of(stock(service), connector(service)));
        }
        servers.add(Catalog.FLOOR);
        return new Case(name, title, new Load(call, 64, null), servers);
    }

    Ratio gain(Service service) {
        return Ratio.cpu(asCase(), stock(service), connector(service));
    }

    private Server stock(Service service) {
        return running(service, Catalog.DROPWIZARD, "stock");
    }

    private Server connector(Service service) {
        return running(service, Catalog.CONNECTOR, "Fairing");
    }

    private Server running(Service service, Server base, String side) {
        return flags.apply(base.sibling(base.name(), base.title(), "-Dbench.production=true")
                .sibling(base.name() + "-" + service.suffix, service.title + ": " + side, service.options));
    }
}
