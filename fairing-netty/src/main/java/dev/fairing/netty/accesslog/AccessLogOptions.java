package dev.fairing.netty.accesslog;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The settings of an {@link AccessLog}. Immutable: each method that takes a value returns a changed copy. */
public final class AccessLogOptions {
    /** The combined log format, then the duration in milliseconds. */
    public static final String DEFAULT_PATTERN = PatternParser.COMBINED + " %D";

    private static final int MAX_BUFFER_SIZE = 256 << 20;

    private final Values values;

    private AccessLogOptions(Values values) {
        this.values = values;
    }

    /** Logs through {@link System#out}. */
    public static AccessLogOptions toStandardOutput() {
        return to(new StandardOutput(() -> System.out));
    }

    /** Appends to a file, which is archived daily unless {@link #rotateDaily} says otherwise. */
    public static AccessLogOptions toFile(Path file) {
        Values values = new Values();
        values.file = file.toAbsolutePath();
        return new AccessLogOptions(values);
    }

    /** Logs to a sink, which the log closes when it is closed itself. */
    public static AccessLogOptions toSink(LogSink sink) {
        return to(Destination.of(requireNonNull(sink, "sink")));
    }

    static AccessLogOptions to(Destination destination) {
        Values values = new Values();
        values.destination = destination;
        return new AccessLogOptions(values);
    }

    /** What a line holds, in the words of logback-access. {@link AccessLog#open} checks it. */
    public AccessLogOptions pattern(String pattern) {
        return with(copy -> copy.pattern = requireNonNull(pattern, "pattern"));
    }

    /** Whether each line is a JSON object, in place of the pattern. By default it is not. */
    public AccessLogOptions json(boolean json) {
        return with(copy -> copy.json = json);
    }

    /** The zone of timestamps, and of the midnight at which a file is archived. The default is UTC. */
    public AccessLogOptions timeZone(ZoneId zone) {
        return with(copy -> copy.timeZone = requireNonNull(zone, "timeZone"));
    }

    /** The size of each of the log's two buffers. The default is 1 MiB. */
    public AccessLogOptions bufferSize(int bytes) {
        check(bytes >= 1 && bytes <= MAX_BUFFER_SIZE, "bufferSize", bytes, "from 1 to " + MAX_BUFFER_SIZE + " bytes");
        return with(copy -> copy.bufferSize = bytes);
    }

    /** Whether a line that finds the buffer full is dropped and counted. By default its request waits for room. */
    public AccessLogOptions dropWhenFull(boolean drop) {
        return with(copy -> copy.dropWhenFull = drop);
    }

    /** How long {@link AccessLog#close} waits for a sink that takes nothing. The default is 5 seconds. */
    public AccessLogOptions closeTimeout(Duration timeout) {
        check(!timeout.isNegative() && !timeout.isZero(), "closeTimeout", timeout, "a positive duration");
        return with(copy -> copy.closeTimeout = timeout);
    }

    /** Whether each day has a file of its own, as it does by default. For files only. */
    public AccessLogOptions rotateDaily(boolean daily) {
        Rotation old = values.rotation;
        return rotation("rotateDaily", new Rotation(daily, old.maxFileSize(), old.archivedFileCount()));
    }

    /** Archives the file before a line would take it past this size. By default there is no limit. For files only. */
    public AccessLogOptions maxFileSize(long bytes) {
        check(bytes >= 1, "maxFileSize", bytes, "at least 1 byte");
        Rotation old = values.rotation;
        return rotation("maxFileSize", new Rotation(old.daily(), bytes, old.archivedFileCount()));
    }

    /** How many archives are kept; older ones are deleted. The default is 7. For files only. */
    public AccessLogOptions archivedFileCount(int count) {
        check(count >= 1, "archivedFileCount", count, "at least 1");
        Rotation old = values.rotation;
        return rotation("archivedFileCount", new Rotation(old.daily(), old.maxFileSize(), count));
    }

    AccessLogOptions clock(InstantSource clock) {
        return with(copy -> copy.clock = clock);
    }

    Duration closeTimeout() {
        return values.closeTimeout;
    }

    LineFormat parsePattern() {
        if (values.json) {
            return new JsonFormat(values.timeZone);
        }
        if (values.pattern.matches("(?s)\\s*\\\\?\\{\\s*\".*")) {
            throw new IllegalArgumentException(
                    "The access log's pattern looks like JSON, but a pattern does not escape text as JSON does, so some lines would not be valid. Use json(true)");
        }
        return PatternParser.parse(values.pattern, values.timeZone);
    }

    LineQueue newQueue(LineFormat format) {
        return new LineQueue(format, values.clock, values.timeZone, values.bufferSize, values.dropWhenFull);
    }

    Destination openDestination(String name) {
        Path file = values.file;
        if (file == null) {
            return requireNonNull(values.destination);
        }
        try {
            LocalDate today = LocalDate.ofInstant(values.clock.instant(), values.timeZone);
            return RotatingFile.open(file, values.rotation, values.timeZone, today);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot open the " + name + " " + file + " (" + e + "). Choose a file that this process may write.",
                    e);
        }
    }

    private AccessLogOptions rotation(String setting, Rotation rotation) {
        if (values.file == null) {
            throw new IllegalStateException("The access log's " + setting
                    + " applies only to a file. Remove it, or start from AccessLogOptions.toFile.");
        }
        return with(copy -> copy.rotation = rotation);
    }

    private AccessLogOptions with(Consumer<Values> change) {
        Values copy = values.copy();
        change.accept(copy);
        return new AccessLogOptions(copy);
    }

    private static void check(boolean valid, String setting, Object value, String range) {
        if (!valid) {
            throw new IllegalArgumentException("The access log's " + setting + " is " + value + ". Use " + range + ".");
        }
    }

    /** Never changed once an options object holds it. */
    private static final class Values {
        @Nullable
        Path file;

        @Nullable
        Destination destination;

        String pattern = DEFAULT_PATTERN;
        ZoneId timeZone = ZoneOffset.UTC;
        int bufferSize = 1 << 20;
        boolean json;
        boolean dropWhenFull;
        Duration closeTimeout = Duration.ofSeconds(5);
        Rotation rotation = Rotation.DEFAULT;
        InstantSource clock = InstantSource.system();

        Values copy() {
            Values copy = new Values();
            copy.file = file;
            copy.destination = destination;
            copy.pattern = pattern;
            copy.json = json;
            copy.timeZone = timeZone;
            copy.bufferSize = bufferSize;
            copy.dropWhenFull = dropWhenFull;
            copy.closeTimeout = closeTimeout;
            copy.rotation = rotation;
            copy.clock = clock;
            return copy;
        }
    }
}
