package dev.fairing.netty.accesslog;

import dev.fairing.core.exchange.FinishedExchange;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** Whole lines that are written together, with a mark wherever the day changes. One thread at a time fills it. */
final class Batch {
    /** A batch is full only once a line has crossed its size, so this much more spares most such lines a copy. */
    private static final int OVERHANG = 4096;

    private final LineBuffer bytes;
    private final ZoneId zone;
    private final List<DayMark> marks = new ArrayList<>();
    private long dayFrom;
    private long dayUntil;

    /** How many bytes from the start need no more writing. The thread that closes the log reads it too. */
    private volatile int settled;

    private record DayMark(LocalDate day, int offset) {}

    /** Lines of one day. The buffer's positions are offsets in the batch. */
    record Run(LocalDate day, ByteBuffer lines) {}

    Batch(int size, ZoneId zone) {
        this.bytes = new LineBuffer(size + OVERHANG);
        this.zone = zone;
    }

    int size() {
        return bytes.size();
    }

    /** Adds a whole line, or nothing if the exchange throws. */
    void add(LineFormat format, FinishedExchange exchange, long nowMillis) {
        int start = bytes.size();
        try {
            format.write(exchange, nowMillis, bytes);
        } catch (RuntimeException | Error e) {
            bytes.truncate(start);
            throw e;
        }
        markDay(nowMillis, start);
    }

    void add(byte[] line, long nowMillis) {
        markDay(nowMillis, bytes.size());
        bytes.put(line);
    }

    /** The lines that are still to be written. */
    List<Run> runs() {
        List<Run> runs = new ArrayList<>(marks.size());
        for (int i = 0; i < marks.size(); i++) {
            DayMark mark = marks.get(i);
            int end = i + 1 < marks.size() ? marks.get(i + 1).offset() : bytes.size();
            if (end > settled) {
                runs.add(new Run(mark.day(), bytes.view(Math.max(settled, mark.offset()), end)));
            }
        }
        return runs;
    }

    void settle(int offset) {
        settled = offset;
    }

    int unsettledLines() {
        return unsettledLinesBefore(bytes.size());
    }

    int unsettledLinesBefore(int end) {
        ByteBuffer rest = bytes.view(settled, end);
        int lines = 0;
        while (rest.hasRemaining()) {
            if (rest.get() == '\n') {
                lines++;
            }
        }
        return lines;
    }

    void clear() {
        bytes.clear();
        marks.clear();
        dayUntil = dayFrom;
        settled = 0;
    }

    private void markDay(long nowMillis, int offset) {
        if (nowMillis >= dayFrom && nowMillis < dayUntil) {
            return;
        }
        LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(nowMillis), zone);
        marks.add(new DayMark(day, offset));
        dayFrom = day.atStartOfDay(zone).toInstant().toEpochMilli();
        dayUntil = day.plusDays(1).atStartOfDay(zone).toInstant().toEpochMilli();
    }
}
