package dev.fairing.dropwizard.requestlog;

import ch.qos.logback.access.common.spi.IAccessEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.AsyncAppenderBase;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.netty.accesslog.AccessLog;
import dev.fairing.netty.accesslog.AccessLogOptions;
import io.dropwizard.logging.common.AbstractAppenderFactory;
import io.dropwizard.logging.common.AppenderFactory;
import io.dropwizard.logging.common.ConsoleAppenderFactory;
import io.dropwizard.logging.common.FileAppenderFactory;
import io.dropwizard.request.logging.filter.UriFilterFactory;
import io.dropwizard.request.logging.layout.LogbackAccessRequestLayout;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One of the request log's appenders, whose lines Fairing formats and whose destination stays Logback's. */
final class FastAppender {
    private static final Logger LOG = LoggerFactory.getLogger(FastAppender.class);

    private final Appender<IAccessEvent> stock;
    private final AccessLog log;
    private final Set<String> unloggedPaths;

    /** Null, with nothing changed, if the appender has a destination, layout, filter or pattern that only Logback has. */
    static @Nullable FastAppender takeOver(Appender<IAccessEvent> built, AppenderFactory<IAccessEvent> factory) {
        if ((factory.getClass() != ConsoleAppenderFactory.class && factory.getClass() != FileAppenderFactory.class)
                || !(factory instanceof AbstractAppenderFactory<IAccessEvent> settings)
                || !settings.getFilterFactories().stream()
                        .allMatch(filter -> filter.getClass() == UriFilterFactory.class)
                || !(built instanceof AsyncAppenderBase<IAccessEvent> queue)
                || !(queue.iteratorForAppenders().next() instanceof OutputStreamAppender<IAccessEvent> destination)
                || !(destination.getEncoder() instanceof LayoutWrappingEncoder<IAccessEvent> encoder)
                || !(encoder.getLayout() instanceof LogbackAccessRequestLayout layout)) {
            return null;
        }

        AppenderSink sink = new AppenderSink(destination);
        AccessLog log;
        try {
            log = AccessLog.open(AccessLogOptions.toSink(sink)
                    .pattern(layout.getPattern())
                    .timeZone(ZoneId.systemDefault())
                    .dropWhenFull(queue.isNeverBlock()));
        } catch (IllegalArgumentException e) {
            LOG.info("A request log appender stays with Logback. {}", e.getMessage());
            return null;
        }
        sink.attach();
        return new FastAppender(
                built,
                log,
                settings.getFilterFactories().stream()
                        .flatMap(filter -> ((UriFilterFactory) filter).getUris().stream())
                        .collect(Collectors.toSet()));
    }

    private FastAppender(Appender<IAccessEvent> stock, AccessLog log, Set<String> unloggedPaths) {
        this.stock = stock;
        this.log = log;
        this.unloggedPaths = unloggedPaths;
    }

    void log(FinishedExchange exchange) {
        if (unloggedPaths.isEmpty() || !unloggedPaths.contains(exchange.target().split("\\?", 2)[0])) {
            log.onFinished(exchange);
        }
    }

    void stopWaitingAfter(Duration patience) {
        log.stopWaitingAfter(patience);
    }

    void close() {
        log.close();
        stock.stop();
    }
}
