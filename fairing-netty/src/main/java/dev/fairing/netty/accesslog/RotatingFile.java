package dev.fairing.netty.accesslog;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A log file that is archived when the day changes or it grows too large, and only ever between two lines. A call that
 * fails at any step can be made again.
 */
final class RotatingFile implements Destination {
    private final Path file;
    private final Rotation rotation;
    private final ZoneId zone;
    private final Archives archives;

    private @Nullable FileChannel channel;
    private LocalDate day;
    private long size;
    /** Part of a line is written, and the next call brings the rest. */
    private boolean midLine;
    /** An earlier run died in the middle of a line, which must not swallow our first. */
    private boolean leftUnfinished;

    private RotatingFile(Path file, Rotation rotation, ZoneId zone, LocalDate today) {
        this.file = file;
        this.rotation = rotation;
        this.zone = zone;
        archives = new Archives(file, rotation.archivedFileCount());
        day = today;
    }

    static RotatingFile open(Path file, Rotation rotation, ZoneId zone, LocalDate today) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException("it is a folder");
        }
        if (rotation.isOn() && Files.exists(file, NOFOLLOW_LINKS) && !Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            throw new IOException(
                    "a link, pipe or device cannot be rotated; set rotateDaily(false) and no maxFileSize");
        }
        RotatingFile opened = new RotatingFile(file, rotation, zone, today);
        if (Files.isRegularFile(file) && Files.size(file) > 0) {
            opened.resume();
        }
        opened.startDay(today);
        opened.channel();
        return opened;
    }

    @Override
    public void write(LocalDate linesDay, ByteBuffer lines) throws IOException {
        startDay(linesDay);
        if (leftUnfinished) {
            size += channel().write(ByteBuffer.wrap(new byte[] {'\n'}));
            leftUnfinished = false;
        }
        int end = endOfLinesThatFit(lines);
        if (end == lines.position() && size > 0 && !midLine) {
            archive();
            end = endOfLinesThatFit(lines);
        }
        if (end == lines.position()) {
            end = endOfFirstLine(lines);
        }
        int written = channel().write(lines.slice(lines.position(), end - lines.position()));
        if (written > 0) {
            lines.position(lines.position() + written);
            size += written;
            midLine = lines.get(lines.position() - 1) != '\n';
        }
    }

    @Override
    public void close() throws IOException {
        closeChannel();
        // The next run reads the file's day from this time, and the last batch may have been written after midnight.
        if (rotation.isOn() && size > 0 && Files.exists(file) && !modifiedDay().equals(day)) {
            Files.setLastModifiedTime(
                    file,
                    FileTime.from(day.plusDays(1).atStartOfDay(zone).toInstant().minusSeconds(1)));
        }
    }

    @Override
    public String toString() {
        return file.toString();
    }

    private void resume() throws IOException {
        day = modifiedDay();
        try (FileChannel old = FileChannel.open(file)) {
            size = old.size();
            ByteBuffer last = ByteBuffer.allocate(1);
            leftUnfinished = size > 0 && old.read(last, size - 1) == 1 && last.get(0) != '\n';
        }
    }

    private void startDay(LocalDate newDay) throws IOException {
        if (rotation.daily() && size > 0 && !newDay.equals(day)) {
            archive();
        }
        day = newDay;
    }

    private void archive() throws IOException {
        closeChannel();
        // Someone may have moved or deleted it, which must not stop the log.
        if (Files.exists(file)) {
            archives.add(day);
        }
        size = 0;
        leftUnfinished = false;
    }

    private int endOfLinesThatFit(ByteBuffer lines) {
        long room = Math.max(0, rotation.maxFileSize() - size);
        int end = lines.position() + (int) Math.min(room, lines.remaining());
        while (end > lines.position() && lines.get(end - 1) != '\n') {
            end--;
        }
        return end;
    }

    private static int endOfFirstLine(ByteBuffer lines) {
        int end = lines.position() + 1;
        while (lines.get(end - 1) != '\n') {
            end++;
        }
        return end;
    }

    private LocalDate modifiedDay() throws IOException {
        return LocalDate.ofInstant(Files.getLastModifiedTime(file).toInstant(), zone);
    }

    private FileChannel channel() throws IOException {
        if (channel == null || !channel.isOpen()) {
            Path folder = Objects.requireNonNull(file.getParent());
            // On JDK 17, createDirectories refuses a folder that is a symbolic link.
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            channel = FileChannel.open(file, CREATE, APPEND);
        }
        return channel;
    }

    private void closeChannel() throws IOException {
        if (channel != null) {
            channel.close();
        }
    }
}
