package dev.fairing.bench.jetty;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.fairing.bench.resources.Setup;
import dev.fairing.netty.vitals.Vitals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** With {@code -Dbench.vitals=true}, gives a Jetty server the page from which the load tool samples Fairing. */
public final class JettyVitals {
    private JettyVitals() {}

    public static void offerFor(Server server) {
        if (!Boolean.getBoolean("bench.vitals")) {
            return;
        }
        Vitals vitals = new Vitals();
        QueuedThreadPool pool = (QueuedThreadPool) server.getThreadPool();
        vitals.addWorkers(pool::getUtilizedThreads, pool::getQueueSize, pool.getMaxThreads());
        for (HttpConnectionFactory http : server.getContainedBeans(HttpConnectionFactory.class)) {
            http.getHttpConfiguration().addCustomizer((request, headers) -> {
                long begin = request.getBeginNanoTime();
                Request.addCompletionListener(request, failure -> vitals.answeredIn(System.nanoTime() - begin));
                return request;
            });
        }
        try {
            HttpServer admin =
                    HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), Setup.adminPort()), 0);
            admin.createContext(Vitals.PATH, exchange -> {
                try (exchange) {
                    byte[] page = vitals.page().getBytes(UTF_8);
                    exchange.sendResponseHeaders(200, page.length);
                    exchange.getResponseBody().write(page);
                }
            });
            admin.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
