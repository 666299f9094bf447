package dev.fairing.dropwizard.jersey;

import dev.fairing.LinkException;
import dev.fairing.core.reflection.Hierarchy;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.glassfish.jersey.server.model.Invocable;

/** The methods that the user has left to Jersey, by annotation or by name. */
public final class Pins {
    public static final String PROPERTY = "fairing.onJersey";

    private final Class<? extends Annotation> annotation;
    private final Set<String> names;
    private final Set<String> used = ConcurrentHashMap.newKeySet();

    /** @param names a list of {@code Class} or {@code Class#method}, with commas, each with or without its package */
    public Pins(Class<? extends Annotation> annotation, String names) {
        this.annotation = annotation;
        this.names = Arrays.stream(names.split(","))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The pins that name a method. */
    List<Obstacle> of(Invocable invocable) {
        Class<?> type = Hierarchy.written(invocable.getHandler().getHandlerClass());
        List<String> given = Stream.of(type.getName(), type.getSimpleName())
                .flatMap(name -> Stream.of(
                        name, name + "#" + invocable.getHandlingMethod().getName()))
                .filter(names::contains)
                .toList();
        used.addAll(given);
        List<Obstacle> pins = new ArrayList<>();
        if (Destination.isAnnotated(invocable, annotation)) {
            pins.add(new Obstacle("@" + annotation.getSimpleName(), "Remove the annotation."));
        }
        if (!given.isEmpty()) {
            pins.add(new Obstacle("-D" + PROPERTY, "Take the route's name out of that property."));
        }
        return pins;
    }

    /** Throws if a name has matched nothing, since a misspelt pin would look like one that did not help. */
    public void requireAllUsed() {
        List<String> unused =
                names.stream().filter(name -> !used.contains(name)).toList();
        if (!unused.isEmpty()) {
            throw new LinkException("-D" + PROPERTY + " names no resource or method: " + String.join(", ", unused)
                    + ". Write each as in the route table, such as ItemResource or ItemResource#find.");
        }
    }
}
