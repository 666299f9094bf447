package dev.fairing.dropwizard.logging;

import ch.qos.logback.core.Appender;
import ch.qos.logback.core.AsyncAppenderBase;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.FileAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.spi.AppenderAttachable;
import io.dropwizard.logback.AsyncAppenderBaseProxy;
import io.dropwizard.logging.common.LoggingUtil;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Gives each of Logback's console and file appenders a {@link BatchingQueue} while the server runs. Lines of the start and of
 * the stop are written one by one, since the process may end at any moment then.
 */
public final class LogBatching implements LifeCycle.Listener {
    private final List<BatchingQueue<?>> queues = new ArrayList<>();

    @Override
    public synchronized void lifeCycleStarted(LifeCycle event) {
        if (event instanceof Server server) {
            LoggingUtil.getLoggerContext().getLoggerList().forEach(this::addAppendersOf);
            server.getContainedBeans(AppenderAttachable.class).forEach(this::addAppendersOf);
            queues.forEach(queue -> queue.batch(true));
        }
    }

    @Override
    public synchronized void lifeCycleStopping(LifeCycle event) {
        queues.forEach(queue -> queue.batch(false));
        queues.clear();
    }

    private void addAppendersOf(AppenderAttachable<?> log) {
        log.iteratorForAppenders().forEachRemaining(appender -> {
            Appender<?> unthrottled =
                    appender instanceof AsyncAppenderBaseProxy<?> throttled ? throttled.getAppender() : appender;
            BatchingQueue<?> queue = unthrottled instanceof AsyncAppenderBase<?> async ? queueOf(async) : null;
            if (queue != null) {
                queues.add(queue);
            }
        });
    }

    /** Null for an appender that is left alone. One that never waits is, since it would drop lines sooner. */
    @SuppressWarnings("unchecked")
    static <E> @Nullable BatchingQueue<E> queueOf(AsyncAppenderBase<E> async) {
        Iterator<Appender<E>> behind = async.iteratorForAppenders();
        Appender<E> destination = behind.hasNext() ? behind.next() : null;
        if (async.isNeverBlock()
                || !async.isStarted()
                || !(destination instanceof ConsoleAppender || destination instanceof FileAppender)) {
            return null;
        }
        try {
            Field field = AsyncAppenderBase.class.getDeclaredField("blockingQueue");
            field.setAccessible(true);
            BlockingQueue<E> queue = (BlockingQueue<E>) field.get(async);
            BatchingQueue<E> batching = queue instanceof BatchingQueue<E> known
                    ? known
                    : new BatchingQueue<>(queue, async.getQueueSize(), (OutputStreamAppender<E>) destination);
            field.set(async, batching);
            return batching;
        } catch (ReflectiveOperationException | RuntimeException e) {
            LoggerFactory.getLogger(LogBatching.class)
                    .info(
                            "{} writes line by line, as this version of Logback differs: {}",
                            async.getName(),
                            e.toString());
            return null;
        }
    }
}
