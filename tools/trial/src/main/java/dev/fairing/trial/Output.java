package dev.fairing.trial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Reads all that a service prints, and keeps the end. Under load, a request log on the console is gigabytes. */
final class Output {
    private static final int KEPT = 32 << 10;
    private static final int SHOWN_LINES = 40;

    private final byte[] ring = new byte[KEPT];
    private long total;

    Output(InputStream in) {
        Thread reader = new Thread(() -> drain(in), "service-output");
        reader.setDaemon(true);
        reader.start();
    }

    private void drain(InputStream in) {
        byte[] buffer = new byte[KEPT];
        try (in) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                keep(buffer, count);
                if (count < KEPT / 8) {
                    // Waking for each line would take CPU from the service that is being measured.
                    LockSupport.parkNanos(MILLISECONDS.toNanos(1));
                }
            }
        } catch (IOException ended) {
            // What was read stays.
        }
    }

    private synchronized void keep(byte[] bytes, int count) {
        int at = (int) (total % KEPT);
        int first = Math.min(count, KEPT - at);
        System.arraycopy(bytes, 0, ring, at, first);
        System.arraycopy(bytes, first, ring, 0, count - first);
        total += count;
    }

    synchronized String tail() {
        int at = (int) (total % KEPT);
        return (total < KEPT ? "" : new String(ring, at, KEPT - at, UTF_8)) + new String(ring, 0, at, UTF_8);
    }

    /** Without the frames of stack traces, which would push out the messages. */
    List<String> lastLines() {
        List<String> lines = tail().lines()
                .filter(line -> !line.isBlank() && !line.matches("!?\\s+(at |\\.\\.\\. \\d+ ).*"))
                .toList();
        return lines.subList(Math.max(0, lines.size() - SHOWN_LINES), lines.size());
    }
}
