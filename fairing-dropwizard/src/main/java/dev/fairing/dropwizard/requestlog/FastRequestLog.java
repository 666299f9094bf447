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
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.RequestLog;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.ContainerLifeCycle;
import org.jspecify.annotations.Nullable;

/**
 * Dropwizard's request log, with the lines of console and file appenders formatted by Fairing's access log. Any other
 * appender stays with Logback.
 */
public final class FastRequestLog extends ContainerLifeCycle implements RequestLog, ExchangeListener {
    private final LogbackAccessRequestLog logback;
    private final FastAppender[] appenders;
    private final boolean whollyFast;
    private final ExchangeListener also;

    /**
     * Replaces the log of a server that is about to start, if it is Dropwizard's usual one.
     *
     * @param also hears of every request, since the log is the one place that all lanes pass
     */
    public static void install(Server server, RequestLogFactory<?> settings, ExchangeListener also) {
        if (!(server.getRequestLog() instanceof LogbackAccessRequestLog logback)
                || logback.getClass() != LogbackAccessRequestLog.class
                || !(settings instanceof LogbackAccessRequestLogFactory factory)) {
            return;
        }
        List<Appender<IAccessEvent>> built = new ArrayList<>();
        logback.iteratorForAppenders().forEachRemaining(built::add);
        if (built.size() != factory.getAppenders().size()
                || !logback.getCopyOfAttachedFiltersList().isEmpty()) {
            return;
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
        server.setRequestLog(new FastRequestLog(logback, fast, fast.size() == built.size(), also));
    }

    private FastRequestLog(
            LogbackAccessRequestLog logback, List<FastAppender> appenders, boolean whollyFast, ExchangeListener also) {
        this.also = also;
        this.logback = logback;
        this.appenders = appenders.toArray(FastAppender[]::new);
        this.whollyFast = whollyFast;
        addBean(logback, true);
    }

    /** The log of the appenders that have stayed with Logback, or null if none has. */
    public @Nullable RequestLog remainder() {
        return whollyFast ? null : logback;
    }

    @Override
    public void log(Request request, Response response) {
        onFinished(LoggedRequest.of(request, response));
        if (!whollyFast) {
            logback.log(request, response);
        }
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
