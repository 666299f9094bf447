package dev.fairing.dropwizard;

import io.dropwizard.core.Configuration;
import io.dropwizard.core.server.AbstractServerFactory;
import io.dropwizard.logging.common.AbstractAppenderFactory;
import io.dropwizard.logging.common.AppenderFactory;
import io.dropwizard.logging.common.ConsoleAppenderFactory;
import io.dropwizard.logging.common.DefaultLoggingFactory;
import io.dropwizard.logging.common.FileAppenderFactory;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Dropwizard puts each request's URL into the name of its thread, which takes two system calls and a tenth of what a
 * request costs here. That is kept only where a log would show it.
 */
final class ThreadNames {
    private static final Pattern THREAD_WORD = Pattern.compile("%[-.\\d]*(t|thread)\\b");

    private ThreadNames() {}

    static void dropUnlessLogged(Configuration configuration) {
        if (configuration.getServerFactory() instanceof AbstractServerFactory server
                && configuration.getLoggingFactory() instanceof DefaultLoggingFactory logging
                && logging.getAppenders().stream().noneMatch(ThreadNames::mayShowThread)
                && logging.getLoggers().values().stream().noneMatch(logger -> logger.has("appenders"))) {
            server.setEnableThreadNameFilter(false);
        }
    }

    private static boolean mayShowThread(AppenderFactory<?> factory) {
        return (factory.getClass() != ConsoleAppenderFactory.class && factory.getClass() != FileAppenderFactory.class)
                || !(factory instanceof AbstractAppenderFactory<?> appender)
                || appender.getLayout() != null
                || THREAD_WORD
                        .matcher(Objects.requireNonNullElse(appender.getLogFormat(), ""))
                        .find();
    }
}
