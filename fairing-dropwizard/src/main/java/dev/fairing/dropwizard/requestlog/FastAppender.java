package dev.fairing.dropwizard.requestlog;

import ch.qos.logback.access.common.spi.IAccessEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.AsyncAppenderBase;
import ch.qos.logback.core.Layout;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.netty.accesslog.AccessLog;
import dev.fairing.netty.accesslog.AccessLogOptions;
import dev.fairing.netty.accesslog.LineFormat;
import io.dropwizard.logging.common.AbstractAppenderFactory;
import io.dropwizard.logging.common.AppenderFactory;
import io.dropwizard.logging.common.ConsoleAppenderFactory;
import io.dropwizard.logging.common.FileAppenderFactory;
import io.dropwizard.request.logging.filter.UriFilterFactory;
import io.dropwizard.request.logging.layout.LogbackAccessRequestLayout;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One of the request log's appenders, whose lines Fairing formats and whose destination stays Logback's. */
final class FastAppender {
    private static final Logger LOG = LoggerFactory.getLogger(FastAppender.class);
    private static final String JSON_LAYOUT = "io.dropwizard.logging.json.layout.AccessJsonLayout";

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
                || !(destination.getEncoder() instanceof LayoutWrappingEncoder<IAccessEvent> encoder)) {
            return null;
        }
        AppenderSink sink = new AppenderSink(destination);
        AccessLogOptions options =
                AccessLogOptions.toSink(sink).timeZone(ZoneId.systemDefault()).dropWhenFull(queue.isNeverBlock());
        AccessLog log;
        try {
            log = open(options, settings, encoder.getLayout());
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

    /** @throws IllegalArgumentException with the reason, if Fairing cannot write the layout's lines */
    private static AccessLog open(
            AccessLogOptions options, AbstractAppenderFactory<IAccessEvent> settings, Layout<IAccessEvent> layout) {
        if (layout instanceof LogbackAccessRequestLayout pattern) {
            return AccessLog.open(options.pattern(pattern.getPattern()));
        }
        // By name, since the application may not have that library.
        LineFormat json = layout.getClass().getName().equals(JSON_LAYOUT) ? JsonLines.of(settings, layout) : null;
        if (json == null) {
            throw new IllegalArgumentException("Fairing does not write the lines of "
                    + layout.getClass().getSimpleName() + " with these settings.");
        }
        return AccessLog.open(options, json);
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

    Optional<String> fault() {
        return log.fault();
    }

    void stopWaitingAfter(Duration patience) {
        log.stopWaitingAfter(patience);
    }

    void close() {
        log.close();
        stock.stop();
    }
}
