package dev.fairing.standalone;

import dev.fairing.standalone.runtime.DefaultLogging;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLoggerFactory;

/** Sets up the log that the application and Fairing write through SLF4J. */
final class ApplicationLog {
    private ApplicationLog() {}

    /** @param json null to leave the format as it is */
    static void prepare(@Nullable Boolean json) {
        warnIfNothingIsLogged();
        if (json != null) {
            boolean done = Libraries.has("ch.qos.logback.classic.LoggerContext") && DefaultLogging.useFormat(json);
            if (json && !done) {
                LoggerFactory.getLogger(FairingServer.class)
                        .info(
                                "The access log is JSON. The application's log has a configuration of its own, which decides its format");
            }
        }
    }

    /** Logback needs SLF4J 2. Maven picks 1.7 if another library names that and comes first, as Cassandra's driver does. */
    private static void warnIfNothingIsLogged() {
        if (LoggerFactory.getILoggerFactory() instanceof NOPLoggerFactory
                && LoggerFactory.class.getResource("spi/SLF4JServiceProvider.class") == null
                && LoggerFactory.class.getResource("/ch/qos/logback/classic/Logger.class") != null) {
            System.err.println(
                    "Nothing will be logged, as another library has brought SLF4J 1.7 and Logback needs SLF4J 2."
                            + " List fairing-standalone first among your dependencies, or add org.slf4j:slf4j-api 2.0 to them.");
        }
    }
}
