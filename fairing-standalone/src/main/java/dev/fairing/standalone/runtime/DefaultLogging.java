package dev.fairing.standalone.runtime;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ConfiguratorRank;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.DefaultJoranConfigurator;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Without a {@code logback.xml}, logs from INFO up to standard error. Logback's own default is DEBUG on standard output,
 * which is slow and would bury the access log. Logback finds this class through {@code META-INF/services}.
 */
@ConfiguratorRank(ConfiguratorRank.FALLBACK)
public final class DefaultLogging extends ContextAwareBase implements Configurator {
    private static final String APPENDER = "fairing-default";

    public DefaultLogging() {}

    /** Returns false, and changes nothing, if the application has configured its log itself. */
    public static boolean useFormat(boolean json) {
        if (LoggerFactory.getILoggerFactory() instanceof LoggerContext logging
                && logging.getLogger(Logger.ROOT_LOGGER_NAME).getAppender(APPENDER)
                        instanceof ConsoleAppender<ILoggingEvent> console) {
            console.setEncoder(encoder(logging, json));
            return true;
        }
        return false;
    }

    private static Encoder<ILoggingEvent> encoder(LoggerContext logging, boolean json) {
        Encoder<ILoggingEvent> encoder = json ? new JsonLogEncoder() : new TextLogEncoder();
        encoder.setContext(logging);
        encoder.start();
        return encoder;
    }

    @Override
    public ExecutionStatus configure(LoggerContext logging) {
        DefaultJoranConfigurator files = new DefaultJoranConfigurator();
        files.setContext(logging);
        if (files.configure(logging) != ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY) {
            ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
            console.setName(APPENDER);
            console.setContext(logging);
            console.setTarget("System.err");
            // The variable is read here too, since an application may log before it builds its server.
            console.setEncoder(encoder(logging, "json".equalsIgnoreCase(System.getenv("FAIRING_LOG_FORMAT"))));
            console.start();
            logging.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(console);
            logging.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.INFO);
        }
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }
}
