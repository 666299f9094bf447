package dev.fairing.standalone.application;

import dev.fairing.core.engine.Filters;
import dev.fairing.core.reflection.Hierarchy;
import dev.fairing.standalone.binding.Singletons;
import dev.fairing.standalone.model.Problems;
import dev.fairing.standalone.model.ResourceMethod;
import dev.fairing.standalone.providers.Ranked;
import dev.fairing.standalone.providers.Registry;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.ext.ReaderInterceptor;
import jakarta.ws.rs.ext.WriterInterceptor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which filters and interceptors apply to each method: global, name-bound and dynamic ones, by priority. */
final class FilterBinding {
    private record Info(Method getResourceMethod, Class<?> getResourceClass) implements ResourceInfo {}

    private final Registry registry;
    private final Singletons singletons;
    private final Set<Class<?>> applicationNames;

    FilterBinding(Application application, Registry registry, Singletons singletons) {
        this.registry = registry;
        this.singletons = singletons;
        this.applicationNames = namesOf(application.getClass());
    }

    List<Ranked<ContainerRequestFilter>> preMatching(Problems problems) {
        return Ranked.all(ContainerRequestFilter.class, registry, singletons, problems).stream()
                .filter(ranked -> isPreMatching(ranked.provider()))
                .toList();
    }

    /** The filters that apply to every method. The ordering is as in {@link #of}. */
    Filters global(
            Function<List<Ranked<ContainerRequestFilter>>, List<ContainerRequestFilter>> ordering, Problems problems) {
        return bind(applicationNames, new Registry(Map.of()), ordering, problems);
    }

    /** @param ordering turns the request filters, which it gets by priority, into the route's list */
    Filters of(
            ResourceMethod method,
            Function<List<Ranked<ContainerRequestFilter>>, List<ContainerRequestFilter>> ordering,
            Problems problems) {
        Registry dynamic = new Registry(registry.getProperties());
        for (Ranked<DynamicFeature> feature : Ranked.all(DynamicFeature.class, registry, singletons, problems)) {
            feature.provider().configure(new Info(method.handling(), method.resourceClass()), dynamic);
        }
        dynamic.runFeatures(singletons, problems);
        Set<Class<?>> names = new HashSet<>(applicationNames);
        names.addAll(namesOf(method.resourceClass()));
        names.addAll(Hierarchy.nameBindings(method.annotations()));
        return bind(names, dynamic, ordering, problems);
    }

    private Filters bind(
            Set<Class<?>> names,
            Registry dynamic,
            Function<List<Ranked<ContainerRequestFilter>>, List<ContainerRequestFilter>> ordering,
            Problems problems) {
        List<ContainerResponseFilter> response =
                new ArrayList<>(applying(ContainerResponseFilter.class, names, dynamic, problems));
        Collections.reverse(response);
        return new Filters(
                ordering.apply(ranked(ContainerRequestFilter.class, names, dynamic, problems)),
                response,
                applying(ReaderInterceptor.class, names, dynamic, problems),
                applying(WriterInterceptor.class, names, dynamic, problems));
    }

    private <T> List<T> applying(Class<T> contract, Set<Class<?>> names, Registry dynamic, Problems problems) {
        return Ranked.providers(ranked(contract, names, dynamic, problems));
    }

    private <T> List<Ranked<T>> ranked(Class<T> contract, Set<Class<?>> names, Registry dynamic, Problems problems) {
        Stream<Ranked<T>> registered = Ranked.all(contract, registry, singletons, problems).stream()
                .filter(ranked -> contract != ContainerRequestFilter.class || !isPreMatching(ranked.provider()))
                .filter(ranked -> names.containsAll(namesOf(ranked.provider().getClass())));
        return Stream.concat(registered, Ranked.all(contract, dynamic, singletons, problems).stream())
                .sorted(Comparator.comparingInt(Ranked::priority))
                .toList();
    }

    private static boolean isPreMatching(Object filter) {
        return Hierarchy.find(filter.getClass(), PreMatching.class) != null;
    }

    private static Set<Class<?>> namesOf(Class<?> type) {
        return Hierarchy.of(type).stream()
                .flatMap(t -> Hierarchy.nameBindings(t.getAnnotations()).stream())
                .collect(Collectors.toSet());
    }
}
