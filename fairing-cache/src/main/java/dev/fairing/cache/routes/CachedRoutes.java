package dev.fairing.cache.routes;

import dev.fairing.LinkException;
import dev.fairing.cache.Cached;
import dev.fairing.cache.rules.CacheFlags;
import dev.fairing.cache.rules.MethodInputs;
import dev.fairing.cache.rules.Rule;
import dev.fairing.core.reflection.Hierarchy;
import dev.fairing.core.reflection.Names;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.core.MediaType;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reply cache of one server. Its host shows it each resource method, and then {@linkplain #start starts} it. Any thread
 * may use it.
 */
public final class CachedRoutes {
    /** The name of the admin task that drops replies. */
    public static final String DROP_TASK = "fairing-cache-drop";

    private static final Logger LOG = LoggerFactory.getLogger(CachedRoutes.class);
    private static final Set<String> READS = Set.of(HttpMethod.GET, HttpMethod.HEAD, HttpMethod.OPTIONS);

    /** Weak, so that it keeps nothing of a server that has stopped. */
    private static final Set<CachedRoutes> RUNNING = Collections.newSetFromMap(new WeakHashMap<>());

    /**
     * A resource method.
     *
     * @param httpMethod null for a locator
     */
    public record Candidate(
            Class<?> resource,
            Method method,
            @Nullable String httpMethod,
            List<MediaType> produces,
            boolean inSubResource) {}

    final LongSupplier clock;

    private final CacheFlags flags;
    private final Map<List<Object>, CachedRoute> routes = new HashMap<>();
    private final List<CachedClass> classes = new CopyOnWriteArrayList<>();
    private final Set<String> problems = new LinkedHashSet<>();
    private @Nullable Store store;
    private boolean started;

    /** @param clock in nanoseconds, by which replies age */
    public CachedRoutes(CacheFlags flags, LongSupplier clock) {
        this.flags = flags;
        this.clock = clock;
    }

    /** One that the system properties set up. */
    public static CachedRoutes ofThisJvm() {
        return new CachedRoutes(
                new CacheFlags(System.getProperty(CacheFlags.ROUTES, ""), System.getProperty(CacheFlags.SIZE)),
                System::nanoTime);
    }

    /** Those in this JVM that cache anything. */
    public static List<CachedRoutes> running() {
        synchronized (RUNNING) {
            return List.copyOf(RUNNING);
        }
    }

    /** The cache of a method, or null if the user has asked for none. It gives the same one each time. */
    public synchronized @Nullable CachedRoute of(Candidate candidate) {
        Class<?> type = Hierarchy.written(candidate.resource);
        Method method = candidate.method;
        CacheFlags.Entry entry =
                HttpMethod.GET.equals(candidate.httpMethod) ? flags.entryFor(type, method.getName()) : null;
        if (entry == null && !mayBeAnnotated(type, method)) {
            return null;
        }
        List<Method> declarations = declarationsOf(candidate);
        String name = Names.of(type, method);
        Rule rule = entry != null ? entry.rule() : ruleOf(name, declarations, candidate);
        if (rule == null) {
            return null;
        }
        List<Object> identity = List.of(type, method.getName(), List.of(method.getParameterTypes()));
        if (started && !routes.containsKey(identity)) {
            // A write that began before now would not drop its replies.
            LOG.warn("{} is not cached, as no locator declares that it returns {}", name, Names.of(type));
            return null;
        }
        CachedRoute route = routes.computeIfAbsent(
                identity, unused -> add(type, name, rule, new MethodInputs(type, declarations), candidate.produces));
        route.checkResource(candidate.resource);
        if (rule.shared() && candidate.inSubResource) {
            route.refuse(
                    "it is shared, but the locator of its class may have given it the user", "Cache it without shared");
        }
        return route;
    }

    /** A quick look, which spares most methods the search for what they override. */
    private static boolean mayBeAnnotated(Class<?> type, Method method) {
        return Hierarchy.of(type).stream()
                .flatMap(each -> Stream.of(each.getDeclaredMethods()))
                .anyMatch(each -> each.getName().equals(method.getName()) && each.isAnnotationPresent(Cached.class));
    }

    private static List<Method> declarationsOf(Candidate candidate) {
        return Hierarchy.overrideChains(candidate.resource).stream()
                .filter(chain -> chain.contains(candidate.method))
                .findFirst()
                .orElse(List.of(candidate.method));
    }

    private @Nullable Rule ruleOf(String name, List<Method> declarations, Candidate candidate) {
        Cached cached = declarations.stream()
                .map(each -> each.getAnnotation(Cached.class))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (cached == null) {
            return null;
        }
        try {
            if (HttpMethod.GET.equals(candidate.httpMethod)) {
                return Rule.of(cached.value(), cached.shared());
            }
            addProblem(name + ": it has @Cached, but is no GET method. Remove the annotation.");
        } catch (IllegalArgumentException e) {
            addProblem(name + ": in its @Cached, " + e.getMessage() + ".");
        }
        return null;
    }

    private CachedRoute add(Class<?> type, String name, Rule rule, MethodInputs inputs, List<MediaType> produces) {
        if (classes.stream().noneMatch(each -> each.type == type)) {
            classes.add(new CachedClass(type));
        }
        CachedClass owner =
                classes.stream().filter(each -> each.type == type).findFirst().orElseThrow();
        CachedRoute route = new CachedRoute(this, owner, name, rule, inputs, produces);
        owner.routes.add(route);
        if (inputs.outlet() != null) {
            route.refuse(
                    "it or its class takes " + inputs.outlet() + ", and what it writes there cannot be kept",
                    "Return a Response, and make that a parameter of only the methods that need it");
        } else if (rule.shared() && inputs.user() != null) {
            route.refuse(
                    "it is shared, but it or its class takes " + inputs.user() + ", which is or may lead to the user",
                    "Cache it without shared, or make that a parameter of only the methods that need it");
        }
        return route;
    }

    /** It is made for the first route, so that a server without one never loads Caffeine. */
    synchronized Store store() {
        if (store == null) {
            store = new Store(flags.maxBytes(), clock);
        }
        return store;
    }

    /** Returns false if it is too late to stop the start. */
    synchronized boolean addProblem(String problem) {
        if (!started) {
            problems.add(problem);
        }
        return !started;
    }

    /**
     * Ends the search for cached methods. A second call does nothing.
     *
     * @throws LinkException with all that the user has asked for and that cannot be done
     */
    public synchronized void start() {
        if (started) {
            return;
        }
        problems.addAll(flags.problems());
        if (!problems.isEmpty()) {
            throw new LinkException(
                    problems.stream().collect(Collectors.joining("\n  - ", "The reply cache cannot start:\n  - ", "")));
        }
        started = true;
        if (!isEmpty()) {
            synchronized (RUNNING) {
                RUNNING.add(this);
            }
            LOG.info(
                    "Caching, in at most {} KiB: {}",
                    flags.maxBytes() >> 10,
                    all().map(route -> route.name + "=" + route.rule).sorted().collect(Collectors.joining(", ")));
        }
    }

    public boolean isEmpty() {
        return classes.isEmpty();
    }

    private Stream<CachedRoute> all() {
        return classes.stream().flatMap(each -> each.routes.stream());
    }

    /** For a host that cannot serve any route from the cache. */
    public void turnOff(String reason) {
        if (isEmpty() && flags.namesAnyRoute()) {
            LOG.warn("Nothing is cached, as {}", reason);
        }
        all().forEach(route -> route.turnOff(reason));
    }

    /**
     * Notes a request whose method is about to run. Returns null unless it is a write to a cached class.
     *
     * @param resources its resource, and those whose locators have led to it
     */
    public @Nullable Write beginWrite(String httpMethod, Supplier<List<Object>> resources) {
        if (READS.contains(httpMethod)) {
            return null;
        }
        List<Object> matched = resources.get();
        List<CachedClass> written = classes.stream()
                .filter(each -> matched.stream().anyMatch(each.type::isInstance))
                .toList();
        return written.isEmpty() ? null : new Write(written);
    }

    /** Drops the replies of a class and its subclasses. */
    public void drop(Class<?> resource) {
        Class<?> type = Hierarchy.written(resource);
        classes.stream().filter(each -> type.isAssignableFrom(each.type)).forEach(CachedClass::drop);
    }

    /**
     * Does the work of the admin task, and returns its answer.
     *
     * @param parameters none for all replies, or {@code resource} with the names of classes
     * @throws IllegalArgumentException with nothing dropped, if they are anything else
     */
    public String dropAsAsked(Map<String, List<String>> parameters) {
        List<String> names = parameters.getOrDefault("resource", List.of());
        if (!Set.of("resource").containsAll(parameters.keySet())
                || !names.stream().allMatch(name -> classes.stream().anyMatch(each -> each.isNamed(name)))) {
            throw new IllegalArgumentException(
                    "Give no parameter to drop all replies, or resource= with one of these classes: "
                            + namesOf(classes));
        }
        List<CachedClass> chosen = classes.stream()
                .filter(each -> names.isEmpty() || names.stream().anyMatch(each::isNamed))
                .toList();
        chosen.forEach(CachedClass::drop);
        return "Dropped the cached replies of: " + namesOf(chosen);
    }

    private static String namesOf(List<CachedClass> some) {
        return some.isEmpty()
                ? "none"
                : some.stream().map(each -> Names.of(each.type)).sorted().collect(Collectors.joining(", "));
    }

    /** One for each name, such as {@code ItemResource#list}, in the order of the names. */
    public List<RouteFigures> figures() {
        return all()
                .collect(Collectors.groupingBy(route -> route.name, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(RouteFigures::new)
                .toList();
    }
}
