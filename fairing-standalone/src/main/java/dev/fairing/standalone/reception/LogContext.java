package dev.fairing.standalone.reception;

import org.slf4j.MDC;

/** Puts a value into SLF4J's MDC for a while. */
final class LogContext {
    private LogContext() {}

    /** One request may resume another on its own thread, so the earlier value is put back. */
    static void with(String key, String value, Runnable stretch) {
        String outer = MDC.get(key);
        MDC.put(key, value);
        try {
            stretch.run();
        } finally {
            if (outer == null) {
                MDC.remove(key);
            } else {
                MDC.put(key, outer);
            }
        }
    }
}
