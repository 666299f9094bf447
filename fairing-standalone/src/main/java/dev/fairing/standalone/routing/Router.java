package dev.fairing.standalone.routing;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Steps 1 and 2 of Jakarta REST 3.7.2: from a path to the methods, or the locator, that own it. */
public final class Router<T extends Routable> {
    /** What owns a path. */
    public sealed interface Target<T extends Routable> permits MethodTable, Locator {}

    public record Locator<T extends Routable>(T locator) implements Target<T> {}

    private final TemplateIndex<TemplateIndex<Target<T>>> classes;

    /** @param ambiguous hears of each two routes that no request could tell apart */
    public Router(List<T> routes, BiConsumer<T, T> ambiguous) {
        List<TemplateIndex.Entry<TemplateIndex<Target<T>>>> entries = new ArrayList<>();
        for (List<T> sameClassPath : group(routes, Routable::classPath)) {
            boolean leaf = sameClassPath.stream()
                    .allMatch(r -> r.httpMethod() != null && r.methodPath().isEmpty());
            entries.add(
                    new TemplateIndex.Entry<>(sameClassPath.get(0).classPath(), leaf, index(sameClassPath, ambiguous)));
        }
        classes = new TemplateIndex<>(entries);
    }

    /** Advances the match. As the specification has it, a class that matches is not given up for another. */
    public @Nullable Target<T> match(PathMatch match) {
        TemplateIndex<Target<T>> members = classes.consume(match);
        return members == null ? null : members.consume(match);
    }

    private static <T extends Routable> TemplateIndex<Target<T>> index(List<T> members, BiConsumer<T, T> ambiguous) {
        List<TemplateIndex.Entry<Target<T>>> entries = new ArrayList<>();
        for (List<T> samePath : group(members, Routable::methodPath)) {
            PathTemplate template = samePath.get(0).methodPath();
            List<T> methods =
                    samePath.stream().filter(r -> r.httpMethod() != null).toList();
            List<T> locators =
                    samePath.stream().filter(r -> r.httpMethod() == null).toList();
            if (!methods.isEmpty()) {
                entries.add(new TemplateIndex.Entry<>(template, true, new MethodTable<>(methods, ambiguous)));
            }
            if (!locators.isEmpty()) {
                entries.add(new TemplateIndex.Entry<>(template, false, new Locator<>(locators.get(0))));
                locators.stream().skip(1).forEach(other -> ambiguous.accept(locators.get(0), other));
            }
        }
        return new TemplateIndex<>(entries);
    }

    private static <T> Collection<List<T>> group(List<T> routes, Function<T, PathTemplate> template) {
        return routes.stream()
                .collect(Collectors.groupingBy(r -> template.apply(r).regex(), LinkedHashMap::new, Collectors.toList()))
                .values();
    }
}
