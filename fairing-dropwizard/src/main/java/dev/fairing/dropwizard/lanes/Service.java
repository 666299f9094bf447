package dev.fairing.dropwizard.lanes;

import com.codahale.metrics.MetricRegistry;
import dev.fairing.netty.vitals.Vitals;
import dev.fairing.netty.workers.Workers;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.server.AbstractServerFactory;
import io.dropwizard.core.server.DefaultServerFactory;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.metrics.jetty12.ee10.InstrumentedEE10Handler;
import jakarta.servlet.Servlet;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.AbstractLifeCycle;
import org.jspecify.annotations.Nullable;

/** What the bundle knows of a service. It is a bean of Jetty's server, which is how a connector finds it. */
public final class Service extends AbstractLifeCycle {
    private final Configuration configuration;
    private final Environment environment;
    private final Lanes lanes;
    private final Servlet servlet;
    private final List<Workers> workers = new CopyOnWriteArrayList<>();
    private final Vitals vitals = new Vitals();
    private final List<Supplier<ServletChain>> chains = new CopyOnWriteArrayList<>();

    public Service(Configuration configuration, Environment environment, Lanes lanes, Servlet servlet) {
        this.configuration = configuration;
        this.environment = environment;
        this.lanes = lanes;
        this.servlet = servlet;
    }

    /** A server factory of the application's own has no such settings, and gets the defaults. */
    public AbstractServerFactory settings() {
        return configuration.getServerFactory() instanceof AbstractServerFactory known
                ? known
                : new DefaultServerFactory();
    }

    public boolean hasDropwizardsSettings() {
        return configuration.getServerFactory() instanceof AbstractServerFactory;
    }

    public MetricRegistry metrics() {
        return environment.metrics();
    }

    /** The start of the names of the metrics that Jetty's handler keeps. */
    public String metricPrefix(InstrumentedEE10Handler handler) {
        String configured = settings().getMetricPrefix();
        return MetricRegistry.name(
                configured == null ? handler.getHandler().getClass().getName() : configured, handler.getName());
    }

    /** Notes the workers of a connector. */
    public void addWorkers(Workers pool) {
        workers.add(pool);
        vitals.addWorkers(pool::busy, pool::queued, pool.limit());
    }

    /** How many requests wait because all workers of their connector are busy. */
    public int queued() {
        return workers.stream().mapToInt(Workers::waiting).sum();
    }

    public Vitals vitals() {
        return vitals;
    }

    public Agents agents() {
        return lanes.agents();
    }

    public Lanes lanes() {
        return lanes;
    }

    public ServletContextHandler context() {
        return environment.getApplicationContext();
    }

    Servlet servlet() {
        return servlet;
    }

    /** The path of Jersey's servlet within its context, with no final slash. */
    String servletPath() {
        return environment.jersey().getUrlPattern().replaceFirst("/\\*$", "");
    }

    /** With no final slash. */
    String contextPath() {
        return context().getContextPath().replaceFirst("/$", "");
    }

    /** Notes a connector that has a direct lane, and gives it a view of its chain that is always current. */
    public Supplier<ServletChain> chainOf(Connector connector, HttpConfiguration http) {
        AtomicReference<@Nullable ServletChain> surveyed = new AtomicReference<>();
        Supplier<ServletChain> current = () -> {
            ServletChain chain = surveyed.get();
            if (chain == null || chain.isOutdated()) {
                chain = new ServletChain(this, connector.getServer(), http);
                surveyed.set(chain);
            }
            return chain;
        };
        chains.add(current);
        return current;
    }

    /** Whether a connector has a direct lane. */
    public boolean hasDirectLane() {
        return !chains.isEmpty();
    }

    /** That of the first connector with a direct lane. If there is none, it is that of the first connector of all. */
    ServletChain chain() {
        if (hasDirectLane()) {
            return chains.get(0).get();
        }
        Server server = context().getServer();
        HttpConfiguration http = Arrays.stream(server.getConnectors())
                .limit(1)
                .flatMap(connector -> connector.getContainedBeans(HttpConfiguration.class).stream())
                .findFirst()
                .orElseGet(HttpConfiguration::new);
        return new ServletChain(this, server, http);
    }
}
