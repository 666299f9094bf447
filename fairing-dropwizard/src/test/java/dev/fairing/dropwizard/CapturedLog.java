package dev.fairing.dropwizard;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.dropwizard.core.setup.Environment;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** The warnings of one logger. Dropwizard resets Logback as a service starts, so this is attached from its set-up. */
final class CapturedLog implements Consumer<Environment> {
    private final String source;
    private final ListAppender<ILoggingEvent> events = new ListAppender<>();

    CapturedLog(Class<?> source) {
        this(source.getName());
    }

    CapturedLog(String source) {
        this.source = source;
        events.list = new CopyOnWriteArrayList<>();
    }

    @Override
    public void accept(Environment environment) {
        ch.qos.logback.classic.Logger logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(source);
        logger.setLevel(ch.qos.logback.classic.Level.WARN);
        logger.setAdditive(false);
        events.start();
        logger.addAppender(events);
    }

    List<String> warnings() {
        return events.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
    }
}
