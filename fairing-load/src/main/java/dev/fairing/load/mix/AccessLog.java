package dev.fairing.load.mix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.load.run.Figures;
import dev.fairing.load.run.LoadException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The requests of an access log, plain or gzipped. */
public final class AccessLog implements Source {
    private static final int MAX_LINE = 64 << 10;
    private static final int SAMPLE = 20_000;
    private static final int SHOWN_LENGTH = 120;
    /** UTF-8's byte order mark, as it looks with a character for each byte. */
    private static final String BOM = "\u00ef\u00bb\u00bf";

    private final Path file;

    public AccessLog(Path file) {
        if (!Files.isReadable(file) || Files.isDirectory(file)) {
            throw new LoadException("Cannot read " + file + ": "
                    + (Files.exists(file) ? "it is not a readable file" : "no such file or folder"));
        }
        this.file = file;
    }

    @Override
    public Leftovers read(Reader reader) {
        return readLines((line, done) -> reader.read(line.toEntry(), done));
    }

    /** Keeps a random sample of the lines, in which a request's weight is how often it occurs. */
    @Override
    public Mix toMix(Predicate<Entry> wanted) {
        List<LogLine> sample = new ArrayList<>();
        RandomGenerator random = new SplittableRandom(1);
        long[] seen = {0};
        Leftovers leftovers = readLines((line, done) -> {
            if (wanted.test(line.toEntry())) {
                long place = random.nextLong(++seen[0]);
                if (sample.size() < SAMPLE) {
                    sample.add(line);
                } else if (place < SAMPLE) {
                    sample.set((int) place, line);
                }
            }
            return true;
        });
        List<Entry> entries = new ArrayList<>();
        sample.stream()
                .collect(Collectors.groupingBy(line -> line, LinkedHashMap::new, Collectors.counting()))
                .forEach((line, count) -> entries.add(line.toEntry().withWeight((double) count)));
        return new Mix(entries, Values.NONE, leftovers);
    }

    private Leftovers readLines(BiPredicate<LogLine, Double> reader) {
        Leftovers leftovers = new Leftovers("Lines of " + file + " that cannot be read", 5);
        long number = 0;
        boolean toldOfQueries = false;
        try (FileInputStream raw = new FileInputStream(file.toFile());
                InputStream in = unpacked(new BufferedInputStream(raw))) {
            double size = (double) Files.size(file);
            double done = Double.NaN;
            Lines lines = new Lines(in);
            for (String whole = lines.next(); whole != null; whole = lines.next()) {
                if (number++ % 64 == 0 && size > 0) {
                    done = (double) raw.getChannel().position() / size;
                }
                String text = (whole.startsWith(BOM) ? whole.substring(BOM.length()) : whole).strip();
                LogLine line = LogLine.parse(text);
                if (line != null) {
                    if (line.lacksQuery() && !toldOfQueries) {
                        toldOfQueries = true;
                        leftovers.note(
                                file
                                        + " does not record queries, so its requests are sent without them. To record them, add pathQuery to the 'includes' of its layout.");
                    }
                    if (!reader.test(line, done)) {
                        break;
                    }
                } else if (text.indexOf('\0') >= 0 && number == 1) {
                    throw new LoadException(file + " is not a log in UTF-8 or ASCII, plain or gzipped.");
                } else if (!text.isEmpty()) {
                    leftovers.add("line " + number + ": " + excerpt(text));
                }
            }
        } catch (EOFException cutShort) {
            leftovers.note(file + " is cut short after line " + Figures.count((double) number)
                    + ", as if it were still being written.");
        } catch (IOException e) {
            throw new LoadException("Cannot read " + file, e);
        }
        return leftovers;
    }

    private static String excerpt(String line) {
        return Secrets.maskNamed(new String(
                line.substring(0, Math.min(SHOWN_LENGTH, line.length())).getBytes(ISO_8859_1), UTF_8));
    }

    private static InputStream unpacked(BufferedInputStream in) throws IOException {
        in.mark(2);
        boolean gzipped = (in.read() | in.read() << 8) == GZIPInputStream.GZIP_MAGIC;
        in.reset();
        return gzipped ? new GZIPInputStream(in) : in;
    }

    /** Unlike a BufferedReader, it keeps only the start of a line that is too long. */
    private static final class Lines {
        private final InputStream in;
        private final byte[] buffer = new byte[8192];
        private final byte[] line = new byte[MAX_LINE];
        private int at;
        private int end;
        private byte last;

        Lines(InputStream in) {
            this.in = in;
        }

        @Nullable
        String next() throws IOException {
            int length = 0;
            while (at < end || fill()) {
                boolean afterReturn = last == '\r';
                last = buffer[at++];
                if (last == '\r' || (last == '\n' && !afterReturn)) {
                    return new String(line, 0, length, ISO_8859_1);
                }
                if (last != '\n' && length < MAX_LINE) {
                    line[length++] = last;
                }
            }
            return length == 0 ? null : new String(line, 0, length, ISO_8859_1);
        }

        private boolean fill() throws IOException {
            at = 0;
            end = in.read(buffer);
            return end > 0;
        }
    }
}
