package dev.fairing.standalone.runtime;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ConfiguratorRank;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.DefaultJoranConfigurator;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.spi.ContextAwareBase;
import org.slf4j.Logger;

/**
 * Without a {@code logback.xml}, logs from INFO up to standard error. Logback's own default is DEBUG on standard output,
 * which is slow and would bury the access log. Logback finds this class through {@code META-INF/services}.
 */
@ConfiguratorRank(ConfiguratorRank.FALLBACK)
public final class DefaultLogging extends ContextAwareBase implements Configurator {
    public DefaultLogging() {}

    @Override
    public ExecutionStatus configure(LoggerContext logging) {
        DefaultJoranConfigurator files = new DefaultJoranConfigurator();
        files.setContext(logging);
        if (files.configure(logging) != ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY) {
            PatternLayoutEncoder encoder = new PatternLayoutEncoder();
            encoder.setContext(logging);
            encoder.setPattern("%-5p [%d{ISO8601,UTC}] %c: %m%n");
            encoder.start();
            ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
            console.setContext(logging);
            console.setTarget("System.err");
            console.setEncoder(encoder);
            console.start();
            logging.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(console);
            logging.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.INFO);
        }
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }
}
