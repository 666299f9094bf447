package dev.fairing.netty;

import dev.fairing.netty.workers.Workers;
import dev.fairing.shaded.io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Where and how an {@link HttpServer} serves. It must not be changed once a server has it. */
public final class HttpSettings {
    final String name;
    final InetSocketAddress address;
    final Workers workers;
    int eventLoops = defaultEventLoops();
    HttpLimits.Fixed limits = new HttpLimits().fixed();

    @Nullable
    Supplier<SSLEngine> tls;

    int backlog = NetUtil.SOMAXCONN;
    boolean reuseAddress = true;
    boolean dateHeader = true;
    LongConsumer connectionClosed = nanos -> {};

    /**
     * Starts from the defaults.
     *
     * @param name what its threads are called
     * @param workers not stopped with the server, since several may share them
     */
    public HttpSettings(String name, InetSocketAddress address, Workers workers) {
        this.name = name;
        this.address = address;
        this.workers = workers;
    }

    /** Half of the cores, as the workers need the others, but two on two: one alone falls behind blocking routes. */
    public static int defaultEventLoops() {
        int cores = Runtime.getRuntime().availableProcessors();
        return Math.max(Math.min(cores, 2), cores / 2);
    }

    public HttpSettings eventLoops(int count) {
        eventLoops = count;
        return this;
    }

    public HttpSettings limits(HttpLimits limits) {
        this.limits = limits.fixed();
        return this;
    }

    public HttpSettings tls(Tls keys) {
        return tls(keys::newEngine);
    }

    /** Speaks TLS, with a new engine for each connection. */
    public HttpSettings tls(Supplier<SSLEngine> engines) {
        tls = engines;
        return this;
    }

    /** How many connections the system holds until they are accepted. */
    public HttpSettings backlog(int connections) {
        backlog = connections;
        return this;
    }

    public HttpSettings reuseAddress(boolean reuse) {
        reuseAddress = reuse;
        return this;
    }

    /** Whether a reply without a Date gets one. */
    public HttpSettings dateHeader(boolean add) {
        dateHeader = add;
        return this;
    }

    /** The listener hears, on an event loop, for how many nanoseconds each connection was open. */
    public HttpSettings onConnectionClosed(LongConsumer listener) {
        connectionClosed = listener;
        return this;
    }
}
