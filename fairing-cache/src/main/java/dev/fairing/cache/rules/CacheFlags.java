package dev.fairing.cache.rules;

import dev.fairing.LinkException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The system properties of the reply cache. */
public final class CacheFlags {
    public static final String ROUTES = "fairing.cache";
    public static final String SIZE = "fairing.cacheSize";

    private static final Pattern ENTRY =
            Pattern.compile("([^#=\\s]+#[^#=\\s]+)\\s*=\\s*([^:=]+?)(\\s*:\\s*shared)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern BYTES = Pattern.compile("(\\d{1,6})\\s*([kmg])(i?b)?");
    private static final long DEFAULT_BYTES = 64 << 20;

    /** One entry of the flag. Its rule is null if it turns an annotation off. */
    public record Entry(String name, @Nullable Rule rule) {}

    private final Map<String, Entry> entries = new LinkedHashMap<>();

    /** The classes in which each entry has found a GET method. */
    private final Map<String, Set<String>> matches = new HashMap<>();

    private final long maxBytes;

    /** @throws LinkException if either is malformed */
    public CacheFlags(String routes, @Nullable String size) {
        Stream.of(routes.split(",", -1))
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .forEach(this::add);
        maxBytes = size == null ? Math.min(DEFAULT_BYTES, Runtime.getRuntime().maxMemory() / 8) : bytesOf(size);
    }

    private void add(String text) {
        Matcher parts = ENTRY.matcher(text);
        if (!parts.matches()) {
            throw new LinkException(
                    "-D" + ROUTES + " has '" + text
                            + "'. Write each route as ItemResource#list=5s or PriceResource#find=1m:shared, with commas between them.");
        }
        String name = parts.group(1);
        try {
            Rule rule = parts.group(2).equalsIgnoreCase("off") ? null : Rule.of(parts.group(2), parts.group(3) != null);
            if (entries.put(name, new Entry(name, rule)) != null) {
                throw new IllegalArgumentException("it is named twice. Keep one");
            }
        } catch (IllegalArgumentException e) {
            throw new LinkException("-D" + ROUTES + " has " + name + ", but " + e.getMessage() + ".");
        }
    }

    private static long bytesOf(String size) {
        Matcher parts = BYTES.matcher(size.strip().toLowerCase(Locale.ROOT));
        long bytes = parts.matches() ? Long.parseLong(parts.group(1)) << (10 + 10 * "kmg".indexOf(parts.group(2))) : 0;
        if (bytes == 0 || bytes > Runtime.getRuntime().maxMemory() / 2) {
            throw new LinkException("-D" + SIZE + " is '" + size
                    + "'. Write it as 256MiB or 1GiB, and give it at most half of the heap.");
        }
        return bytes;
    }

    public long maxBytes() {
        return maxBytes;
    }

    public boolean namesAnyRoute() {
        return !entries.isEmpty();
    }

    /** The entry for a GET method. One that gives the class's package comes before one that does not. */
    public @Nullable Entry entryFor(Class<?> type, String method) {
        Entry found = null;
        for (String name : List.of(type.getSimpleName(), type.getName())) {
            Entry entry = entries.get(name + "#" + method);
            if (entry != null) {
                matches.computeIfAbsent(entry.name, unused -> new TreeSet<>()).add(type.getName());
                found = entry;
            }
        }
        return found;
    }

    /** The entries that have matched no method, or those of more than one class. Each is a sentence. */
    public List<String> problems() {
        List<String> found = new ArrayList<>();
        for (String name : entries.keySet()) {
            Set<String> classes = matches.getOrDefault(name, Set.of());
            if (classes.isEmpty()) {
                found.add("-D" + ROUTES + " names " + name
                        + ", which is no GET method of this service. Write it as in the route table.");
            } else if (classes.size() > 1) {
                found.add("-D" + ROUTES + " names " + name + ", which is in " + String.join(" and ", classes)
                        + ". Add the package.");
            }
        }
        return found;
    }
}
