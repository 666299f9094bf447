package dev.fairing.requests.log;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.reports.Figures;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Entry;
import dev.fairing.requests.Leftovers;
import dev.fairing.requests.Mix;
import dev.fairing.requests.Source;
import dev.fairing.requests.Values;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The requests of an access log or a HAR file. */
public final class AccessLog implements Source {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int SAMPLE = 20_000;
    private static final byte[] NO_BODY = {};

    /** A cloud's console exports a log as one JSON array. */
    private static final Pattern ARRAY = Pattern.compile("\\s*\\[\\s*\\{\\s*\"");

    private final LogFile file;
    private final Set<String> replacedHeaders;

    /** Of a HAR file, the site whose requests count. Null for any other file. */
    private final @Nullable String origin;

    /** @throws ToolException if the file cannot be a log */
    public AccessLog(Path path) {
        this.file = new LogFile(path);
        this.replacedHeaders = Set.of();
        try (JsonParser har = Har.START.matcher(file.start).lookingAt() ? JSON.createParser(file.open()) : null) {
            this.origin = har == null ? null : Har.busiestOrigin(har);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private AccessLog(AccessLog other, Set<String> replacedHeaders) {
        this.file = other.file;
        this.origin = other.origin;
        this.replacedHeaders = replacedHeaders;
    }

    /** Leaves out the recorded headers of these names, so that the user's own are sent. A recorded login has usually expired. */
    public AccessLog without(List<Map.Entry<String, String>> headers) {
        return new AccessLog(
                this,
                headers.stream()
                        .map(header -> header.getKey().toLowerCase(Locale.ROOT))
                        .collect(Collectors.toSet()));
    }

    /** Jackson's message would quote the file, which may hold secrets. */
    private ToolException unreadable(IOException cause) {
        return cause instanceof JsonProcessingException json && json.getLocation() != null
                ? new ToolException(file.path + ", line " + json.getLocation().getLineNr()
                        + ": It is not valid JSON, or is cut short.")
                : new ToolException("Cannot read " + file.path, cause);
    }

    @Override
    public Leftovers read(Source.Reader reader) {
        return new Reading(found -> reader.read(found.entry, file.done())).all();
    }

    /** Gives each request with its time and client to the reader, until that returns false. */
    public void readWithTimes(Predicate<Logged> reader) {
        new Reading(found -> {
                    String text = found.text.get();
                    return reader.test(new Logged(
                            found.entry,
                            found.line.target(),
                            found.line.status(),
                            Circumstances.timeOf(text),
                            Circumstances.clientOf(text),
                            found.line.lacksQuery()));
                })
                .all();
    }

    /**
     * A request of the file.
     *
     * @param identity is equal for equal requests
     * @param text gives the record in which its time and client are found
     */
    private record Found(Entry entry, LogLine line, Object identity, Supplier<String> text) {}

    /** Keeps a random sample of the requests, in which the weight of each is how often it occurs. */
    @Override
    public Mix toMix(Predicate<Entry> wanted) {
        List<Map.Entry<Object, Entry>> sample = new ArrayList<>();
        RandomGenerator random = new SplittableRandom(1);
        long[] seen = {0};
        Leftovers leftovers = new Reading(found -> {
                    if (wanted.test(found.entry)) {
                        long place = random.nextLong(++seen[0]);
                        if (sample.size() < SAMPLE) {
                            sample.add(Map.entry(found.identity, found.entry));
                        } else if (place < SAMPLE) {
                            sample.set((int) place, Map.entry(found.identity, found.entry));
                        }
                    }
                    return true;
                })
                .all();
        Map<Object, Entry> entries = new LinkedHashMap<>();
        sample.forEach(each ->
                entries.merge(each.getKey(), each.getValue(), (first, again) -> first.withWeight(first.weight() + 1)));
        return new Mix(List.copyOf(entries.values()), Values.NONE, leftovers);
    }

    /** One pass over the file. What cannot be read is named by its number alone, since it may hold a secret. */
    private final class Reading {
        /** It returns false to stop. */
        private final Predicate<Found> reader;

        private final boolean inLines =
                origin == null && !ARRAY.matcher(file.start).lookingAt();
        private final Leftovers leftovers =
                new Leftovers((inLines ? "Lines" : "Entries") + " of " + file.path + " that cannot be read", 5);
        private long number;
        private long requests;
        private long elsewhere;
        private boolean allLackQueries = true;

        Reading(Predicate<Found> reader) {
            this.reader = reader;
        }

        Leftovers all() {
            try (java.io.Reader text = file.open()) {
                if (inLines) {
                    readLines(new Lines(text));
                } else if (origin != null) {
                    Har.forEach(JSON.createParser(text), this::takeRecorded);
                } else {
                    readArray(JSON.readerFor(JsonNode.class).readValues(text));
                }
            } catch (EOFException cutShort) {
                leftovers.note(file.path + " is cut short after line " + Figures.count((double) number)
                        + ", as if it were still being written.");
            } catch (IOException e) {
                throw unreadable(e);
            }
            if (allLackQueries && requests > 0) {
                leftovers.note(
                        "No request in " + file.path
                                + " has a query. If its layout is access-json, add pathQuery to its 'includes' to record them.");
            }
            if (elsewhere > 0) {
                leftovers.note("Only the requests to " + origin + " were taken from " + file.path
                        + ". Those to other sites were left out: " + Figures.count((double) elsewhere) + ".");
            }
            if (leftovers.count() > requests) {
                leftovers.doubt("Most of " + file.path
                        + " cannot be read as requests. If it also has the application's own lines, take those out.");
            }
            return leftovers;
        }

        private void readLines(Lines lines) throws IOException {
            LineReader parser = new LineReader();
            for (String whole = lines.next(); whole != null; whole = lines.next()) {
                number++;
                String line = whole.strip();
                if (!parser.skips(line) && !take(parser.parse(line), () -> line)) {
                    break;
                }
            }
        }

        private void readArray(MappingIterator<JsonNode> records) throws IOException {
            boolean more = true;
            while (more && records.hasNextValue()) {
                number++;
                JsonNode record = records.nextValue();
                more = take(LineReader.fromJson(record), record::toString);
            }
        }

        private boolean takeRecorded(JsonNode recorded) {
            number++;
            allLackQueries = false;
            if (!Har.originOf(recorded).equals(origin)) {
                elsewhere++;
                return true;
            }
            Entry entry = Har.toEntry(recorded, replacedHeaders);
            // All requests of such a file come from one browser.
            return take(
                    entry == null
                            ? null
                            : new Found(
                                    entry,
                                    requireNonNull(Har.lineOf(recorded)),
                                    number,
                                    recorded.path("startedDateTime")::asText));
        }

        private boolean take(@Nullable LogLine line, Supplier<String> text) {
            allLackQueries &= line == null || line.lacksQuery();
            return take(line == null ? null : new Found(line.toEntry(List.of(), NO_BODY), line, line, text));
        }

        private boolean take(@Nullable Found found) {
            if (found == null) {
                leftovers.add((inLines ? "line " : "entry ") + number);
                return true;
            }
            requests++;
            return reader.test(found);
        }
    }
}
