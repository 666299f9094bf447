package dev.fairing.netty.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.fairing.core.exchange.ExchangeHandler;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.netty.HttpLimits;
import dev.fairing.netty.Tls;
import dev.fairing.netty.workers.Workers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** A server on loopback that is stopped after each test, and what it has warned of. */
final class LocalServer implements AfterEachCallback {
    final HttpLimits limits = new HttpLimits();
    Workers workers = Workers.relay("test", 8, 100);

    @Nullable
    Tls tls;

    boolean proxyProtocol;

    private final ListAppender<ILoggingEvent> log = new ListAppender<>();
    private final ch.qos.logback.classic.Logger logger =
            (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("dev.fairing.netty.HttpServer");
    private volatile @Nullable HttpServer server;

    int start(ExchangeHandler handler, ExchangeListener listener) throws IOException {
        log.list = new CopyOnWriteArrayList<>();
        log.start();
        logger.addAppender(log);
        HttpSettings settings = new HttpSettings(
                        "test", new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), workers)
                .eventLoops(2)
                .proxyProtocol(proxyProtocol)
                .limits(limits);
        server = new HttpServer(tls == null ? settings : settings.tls(tls), handler, listener).start();
        return server.address().getPort();
    }

    Optional<String> fault() {
        return server.fault();
    }

    void awaitWarning(String part) {
        await().untilAsserted(() -> assertThat(log.list)
                .map(ILoggingEvent::getFormattedMessage)
                .singleElement()
                .asString()
                .contains(part));
    }

    void stop(Duration grace) {
        HttpServer running = server;
        server = null;
        if (running != null) {
            running.stop(grace);
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        stop(Duration.ZERO);
        workers.stop(Duration.ZERO);
        logger.detachAppender(log);
    }
}
