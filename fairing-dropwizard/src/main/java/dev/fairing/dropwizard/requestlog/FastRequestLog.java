package dev.fairing.dropwizard.requestlog;

import ch.qos.logback.access.common.spi.IAccessEvent;
import ch.qos.logback.core.Appender;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.core.exchange.FinishedExchange;
import io.dropwizard.request.logging.LogbackAccessRequestLog;
import io.dropwizard.request.logging.LogbackAccessRequestLogFactory;
import io.dropwizard.request.logging.RequestLogFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Components;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.RequestLog;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.ContainerLifeCycle;
import org.jspecify.annotations.Nullable;

/**
 * The server's request log, with the lines of Dropwizard's console and file appenders formatted by Fairing's access
 * log. Any other appender or kind of log gets its requests as before.
 */
public final class FastRequestLog extends ContainerLifeCycle implements RequestLog, ExchangeListener {
    private static final String LOGGED = FastRequestLog.class.getName() + ".logged";

    private final FastAppender[] appenders;
    private final @Nullable WatchedLog remainder;
    private final ExchangeListener also;

    /**
     * Takes the place of the log of a server that is about to start, whatever kind that is.
     *
     * @param settings null to leave all formatting as it is
     * @param also hears of every request, since the log is the one place that all lanes pass
     */
    public static FastRequestLog install(
            Server server, @Nullable RequestLogFactory<?> settings, ExchangeListener also) {
        RequestLog stock = server.getRequestLog();
        List<FastAppender> fast = List.of();
        boolean whollyFast = stock == null;
        if (stock instanceof LogbackAccessRequestLog logback
                && logback.getClass() == LogbackAccessRequestLog.class
                && settings instanceof LogbackAccessRequestLogFactory factory) {
            fast = takeOver(logback, factory);
            whollyFast = !logback.iteratorForAppenders().hasNext();
        }
        FastRequestLog log = new FastRequestLog(fast, whollyFast ? null : new WatchedLog(stock), also);
        server.setRequestLog(log);
        if (stock != null) {
            log.addBean(stock, true);
        }
        return log;
    }

    private static List<FastAppender> takeOver(
            LogbackAccessRequestLog logback, LogbackAccessRequestLogFactory factory) {
        List<Appender<IAccessEvent>> built = new ArrayList<>();
        logback.iteratorForAppenders().forEachRemaining(built::add);
        if (built.size() != factory.getAppenders().size()
                || !logback.getCopyOfAttachedFiltersList().isEmpty()) {
            return List.of();
        }
        List<FastAppender> fast = new ArrayList<>();
        for (int i = 0; i < built.size(); i++) {
            FastAppender appender =
                    FastAppender.takeOver(built.get(i), factory.getAppenders().get(i));
            if (appender != null) {
                logback.detachAppender(built.get(i));
                fast.add(appender);
            }
        }
        return fast;
    }

    private FastRequestLog(List<FastAppender> appenders, @Nullable WatchedLog remainder, ExchangeListener also) {
        this.also = also;
        this.appenders = appenders.toArray(FastAppender[]::new);
        this.remainder = remainder;
    }

    /** The log of the lines that Fairing does not format, or null if there are none. */
    public @Nullable RequestLog remainder() {
        return remainder;
    }

    /**
     * A stop may end a request while Jetty is still at work on it. Whichever of the two sets this flag first writes
     * the line of the channel's next request.
     */
    public static void logAtMostOnce(Components channel, AtomicBoolean logged) {
        channel.getCache().setAttribute(LOGGED, logged);
    }

    @Override
    public void log(Request request, Response response) {
        if (request.getComponents().getCache().getAttribute(LOGGED) instanceof AtomicBoolean logged
                && logged.getAndSet(true)) {
            return;
        }
        onFinished(LoggedRequest.of(request, response));
        if (remainder != null) {
            remainder.log(request, response);
        }
    }

    /** Why lines are not being written, for each destination of which that is so. */
    public Stream<String> faults() {
        return Stream.concat(
                        Arrays.stream(appenders).map(FastAppender::fault),
                        Stream.ofNullable(remainder).map(WatchedLog::fault))
                .flatMap(Optional::stream);
    }

    @Override
    public void onFinished(FinishedExchange exchange) {
        also.onFinished(exchange);
        for (FastAppender appender : appenders) {
            appender.log(exchange);
        }
    }

    /** Keeps a destination that is stuck from holding up a shutdown. */
    public void stopWaitingAfter(Duration patience) {
        Arrays.stream(appenders).forEach(appender -> appender.stopWaitingAfter(patience));
    }

    @Override
    protected void doStop() throws Exception {
        Arrays.stream(appenders).forEach(FastAppender::close);
        super.doStop();
    }
}
