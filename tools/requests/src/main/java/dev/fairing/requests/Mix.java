package dev.fairing.requests;

import java.io.Reader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Entries that are held in memory, with the values that they use. */
public record Mix(List<Entry> entries, Values values, Leftovers leftovers) implements Source {
    public static Mix of(Request request) {
        return new Mix(List.of(Entry.of(request)), Values.NONE, new Leftovers("", 0));
    }

    @Override
    public Leftovers read(Reader reader) {
        int done = 0;
        for (Entry entry : entries) {
            if (!reader.read(entry, (double) done++ / entries.size())) {
                break;
            }
        }
        return leftovers;
    }

    @Override
    public Mix toMix(Predicate<Entry> wanted) {
        return new Mix(entries.stream().filter(wanted).toList(), values, leftovers);
    }

    /** The names of the entries, that with the largest total weight first. */
    public List<String> names() {
        return entries.stream()
                .collect(
                        Collectors.groupingBy(Entry::name, LinkedHashMap::new, Collectors.summingDouble(Entry::weight)))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .toList();
    }
}
