package dev.fairing.bench.harness;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads Linux's /proc. */
final class Proc {
    /** /proc counts time in hundredths of a second. */
    private static final int MILLIS_PER_TICK = 10;

    private Proc() {}

    /** The value of a {@code name: value} line. */
    static Optional<String> field(Path file, String name) throws IOException {
        return Files.readAllLines(file).stream()
                .map(line -> line.split(":", 2))
                .filter(parts -> parts.length == 2 && parts[0].strip().equals(name))
                .map(parts -> parts[1].strip())
                .findFirst();
    }

    static double megabytes(Path file, String name) throws IOException {
        return Long.parseLong(field(file, name).orElseThrow().replace(" kB", "")) / 1024.0;
    }

    /** Expands a list such as {@code 0-2,5}. */
    static List<Integer> cores(String list) {
        return Arrays.stream(list.split(",", -1))
                .map(range -> range.split("-", -1))
                .flatMap(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .boxed())
                .toList();
    }

    /** The CPU time that a JVM's compiler threads have used. */
    static long compilerMillis(long pid) throws IOException {
        long millis = 0;
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/" + pid + "/task"))) {
            for (Path thread : threads) {
                try {
                    millis += compilerMillis(Files.readString(thread.resolve("stat")));
                } catch (IOException e) {
                    // A thread may end between the listing and the read.
                    if (Files.exists(thread)) {
                        throw e;
                    }
                }
            }
        }
        return millis;
    }

    /** User plus system time from a thread's stat line, or 0 if it is no compiler. */
    static long compilerMillis(String stat) {
        // The name is cut to 15 characters, and may hold spaces and brackets.
        int nameEnd = stat.lastIndexOf(')');
        if (!stat.substring(0, nameEnd).contains(" CompilerThre")) {
            return 0;
        }
        String[] fields = stat.substring(nameEnd + 2).split(" ", -1);
        return (Long.parseLong(fields[11]) + Long.parseLong(fields[12])) * MILLIS_PER_TICK;
    }
}
