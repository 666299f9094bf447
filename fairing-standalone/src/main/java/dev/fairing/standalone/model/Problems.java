package dev.fairing.standalone.model;

import dev.fairing.LinkException;
import dev.fairing.core.reflection.Names;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Collects what stops an application from being served, so that one message can name it all. */
public final class Problems {
    public static final String SERVLET_REMEDY =
            "This server has no servlet objects, even with their API on the class path. Use HttpHeaders, UriInfo or SecurityContext, and in place of Swagger's OpenApiResource call openApi on the builder";

    private final Set<String> found = new LinkedHashSet<>();
    private int reports;

    /**
     * Reports a problem. The same report twice is listed once.
     *
     * @param where a class, or {@code Class#member}
     * @param remedy what to do about it, as a sentence without its full stop
     */
    public void add(String where, String problem, String remedy) {
        reports++;
        found.add(where + ": " + problem + ". " + remedy + ".");
    }

    /** Reflection fails on a class whose members name a class that is not there. That is reported, and the fallback returned. */
    public <T> T unlessClassIsMissing(Class<?> type, Supplier<T> reading, T fallback) {
        try {
            return reading.get();
        } catch (NoClassDefFoundError | TypeNotPresentException e) {
            String missing = e instanceof TypeNotPresentException absent
                    ? absent.typeName()
                    : String.valueOf(e.getMessage()).replace('/', '.');
            add(
                    Names.of(type),
                    "it needs a class that cannot be loaded: " + missing,
                    isOfServlets(missing)
                            ? SERVLET_REMEDY
                            : "Add the library that has it to the application's dependencies");
            return fallback;
        }
    }

    public static boolean isOfServlets(String className) {
        return className.startsWith("jakarta.servlet.") || className.startsWith("javax.servlet.");
    }

    /** Grows with each report, so that a caller can tell whether a step made one. */
    public int count() {
        return reports;
    }

    public void throwIfAny() {
        if (!found.isEmpty()) {
            String count = found.size() == 1 ? "1 problem" : found.size() + " problems";
            throw new LinkException(found.stream()
                    .collect(Collectors.joining(
                            "\n  - ", "The application cannot be served (" + count + "):\n  - ", "")));
        }
    }

    /** Links a class that start-up could not know of, and remembers the result. If it has problems, they are thrown. */
    public static <V> V linkOnce(Map<Class<?>, V> linked, Class<?> type, Function<Problems, V> linking) {
        V known = linked.get(type);
        return known != null
                ? known
                : linked.computeIfAbsent(type, unused -> {
                    Problems problems = new Problems();
                    V value = linking.apply(problems);
                    problems.throwIfAny();
                    return value;
                });
    }
}
