package dev.fairing.standalone.application;

import dev.fairing.cache.routes.CachedRoute;
import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Filters;
import dev.fairing.core.engine.Host;
import dev.fairing.core.engine.Session;
import dev.fairing.core.reflection.Hierarchy;
import dev.fairing.core.reflection.Names;
import dev.fairing.standalone.binding.Binder;
import dev.fairing.standalone.binding.Contexts;
import dev.fairing.standalone.binding.Singletons;
import dev.fairing.standalone.kotlin.DefaultArguments;
import dev.fairing.standalone.linking.Endpoint;
import dev.fairing.standalone.linking.Endpoints;
import dev.fairing.standalone.linking.Linker;
import dev.fairing.standalone.linking.RouteTable;
import dev.fairing.standalone.linking.ValueSource;
import dev.fairing.standalone.model.Introspector;
import dev.fairing.standalone.model.Problems;
import dev.fairing.standalone.model.ResourceMethod;
import dev.fairing.standalone.providers.ProviderSet;
import dev.fairing.standalone.providers.Ranked;
import dev.fairing.standalone.providers.Registration;
import dev.fairing.standalone.providers.Registry;
import dev.fairing.standalone.providers.ServiceFeatures;
import dev.fairing.standalone.providers.StandardEntities;
import dev.fairing.standalone.request.BodyLimits;
import dev.fairing.standalone.request.RequestSettings;
import dev.fairing.standalone.request.RequestState;
import dev.fairing.standalone.response.WriterChoices;
import dev.fairing.standalone.routing.Percent;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.ext.ParamConverterProvider;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The host of a plain {@link Application}: it reads annotations, makes instances and keeps the providers itself. */
public final class ApplicationHost implements Host, Endpoints {
    /**
     * What a server adds to an application.
     *
     * @param components resources and providers beside those of the application, as classes or instances
     * @param defaults readers, writers and mappers that give way to the application's own
     * @param rootPath the path above the application's own {@code @ApplicationPath}
     * @param contexts further interfaces that {@code @Context} supplies, each with its object for a request
     */
    public record Settings(
            List<Object> components,
            List<Object> defaults,
            Validation validation,
            String rootPath,
            BodyLimits limits,
            RolePolicy roles,
            Map<Class<?>, Function<RequestState, Object>> contexts,
            CachedRoutes cache) {}

    private static final Logger LOG = LoggerFactory.getLogger(ApplicationHost.class);

    private final Registry registry;
    private final ProviderSet providers = new ProviderSet();
    private final Singletons singletons;
    private final Binder binder;
    private final FilterBinding filters;
    private final List<ContainerRequestFilter> preMatching;
    private final Filters global;
    private final RoleBinding roles;
    private final boolean rolesEnforced;
    private final Validation validation;
    private final RequestSettings requestSettings;
    private final CachedRoutes cache;
    private final Linker linker;

    /**
     * Links an application.
     *
     * @throws dev.fairing.LinkException with every problem of the application
     */
    public static ApplicationHost link(Application application, Settings settings) {
        Problems problems = new Problems();
        ApplicationHost host = new ApplicationHost(application, settings, problems);
        problems.throwIfAny();
        return host;
    }

    @SuppressWarnings("deprecation") // getSingletons is how an Application hands over instances.
    private ApplicationHost(Application application, Settings settings, Problems problems) {
        registry = new Registry(Objects.requireNonNullElse(application.getProperties(), Map.of()));
        Contexts contexts = new Contexts(application, registry, providers);
        settings.contexts.forEach(contexts::addPerRequest);
        binder = new Binder(contexts);
        singletons = new Singletons(contexts);
        singletons.prepare(application, problems);
        Stream.<Collection<?>>of(application.getSingletons(), application.getClasses())
                .filter(Objects::nonNull)
                .<Object>flatMap(Collection::stream)
                .filter(ApplicationHost::isServable)
                .forEach(registry::register);
        settings.components.forEach(registry::register);
        ServiceFeatures.addTo(registry, problems);
        registry.runFeatures(singletons, problems);

        Registry builtIn = new Registry(Map.of());
        Stream.concat(StandardEntities.providers(settings.limits.maxFields()).stream(), settings.defaults.stream())
                .forEach(builtIn::register);
        providers.addAll(registry, false, singletons, problems);
        providers.addAll(builtIn, true, singletons, problems);

        Ranked.all(ParamConverterProvider.class, registry, singletons, problems)
                .forEach(ranked -> binder.addConverters(ranked.provider()));
        filters = new FilterBinding(application, registry, singletons);
        List<Ranked<ContainerRequestFilter>> beforeMatching = filters.preMatching(problems);
        preMatching = Ranked.providers(beforeMatching);
        global = filters.global(Ranked::providers, problems);
        roles = new RoleBinding(settings.roles, beforeMatching);
        rolesEnforced = settings.roles.enforced();
        validation = settings.validation;
        cache = settings.cache;
        requestSettings = new RequestSettings(basePath(application, settings.rootPath), settings.limits, providers);
        linker = new Linker(this, problems);
    }

    /** {@link Application#getClasses} and its sibling have it that anything else is passed over with a warning. */
    private static boolean isServable(Object component) {
        Class<?> type = Registration.typeOf(component);
        if (Hierarchy.find(type, Path.class) == null
                && Registration.contractsOf(component).isEmpty()) {
            LOG.warn("{} is neither a root resource nor a provider, so it is ignored", type.getName());
            return false;
        }
        return true;
    }

    private static String basePath(Application application, String rootPath) {
        ApplicationPath own = Hierarchy.find(application.getClass(), ApplicationPath.class);
        String joined = rootPath + "/" + (own == null ? "" : own.value().replaceFirst("/\\*$", ""));
        return Percent.encodeLiteral(Arrays.stream(joined.split("/"))
                .filter(segment -> !segment.isEmpty())
                .map(segment -> "/" + segment)
                .collect(Collectors.joining()));
    }

    /** A line for each route: its method, its path, where it runs, what serves it and who may call it. */
    public String routeTable() {
        return RouteTable.of(linker, requestSettings.basePath(), !preMatching.isEmpty(), rolesEnforced);
    }

    /** The path below which the application is served, which is empty for the root. */
    public String basePath() {
        return requestSettings.basePath();
    }

    @Override
    public List<Endpoint> roots(Problems problems) {
        List<Endpoint> endpoints = new ArrayList<>();
        for (Registration registration : registry.registrations()) {
            Class<?> type = registration.type();
            if (Hierarchy.find(type, Path.class) != null) {
                int before = problems.count();
                List<Endpoint> own = problems.unlessClassIsMissing(
                        type, () -> endpointsOf(type, rootInstances(registration, problems), problems), List.of());
                if (own.isEmpty() && problems.count() == before) {
                    problems.add(
                            Names.of(type),
                            "it has a @Path but no resource method",
                            "Annotate a public method with @GET or another HTTP method");
                }
                endpoints.addAll(own);
            } else if (registration.contracts().isEmpty()) {
                problems.add(
                        Names.of(type),
                        "it is neither a root resource nor a provider",
                        "Put a jakarta.ws.rs.Path on the class, or do not register it");
            }
        }
        return endpoints;
    }

    private ValueSource rootInstances(Registration registration, Problems problems) {
        boolean singleton = Arrays.stream(registration.type().getAnnotations())
                .anyMatch(a -> a.annotationType().getName().equals("jakarta.inject.Singleton"));
        if (registration.component() instanceof Class<?> type && !singleton) {
            return binder.instances(type, problems);
        }
        Object instance = singletons.prepare(registration.component(), problems);
        return call -> instance;
    }

    @Override
    public List<Endpoint> ofSubResource(Class<?> type, Problems problems) {
        return problems.unlessClassIsMissing(type, () -> endpointsOf(type, null, problems), List.of());
    }

    private List<Endpoint> endpointsOf(Class<?> type, @Nullable ValueSource instances, Problems problems) {
        List<Endpoint> endpoints = new ArrayList<>();
        for (ResourceMethod method : Introspector.methodsOf(type, instances != null, problems)) {
            Filters bound = filtersOf(method, instances == null, problems);
            endpoints.add(new Endpoint(
                    method,
                    instances,
                    binder.arguments(method, instances != null, problems),
                    DefaultArguments.of(method.handling(), problems),
                    bound,
                    validation.checksFor(method, problems),
                    cacheOf(method, instances == null, bound)));
        }
        return endpoints;
    }

    private @Nullable CachedRoute cacheOf(ResourceMethod method, boolean inSubResource, Filters bound) {
        CachedRoute cached = cache.of(new CachedRoutes.Candidate(
                method.resourceClass(), method.handling(), method.httpMethod(), method.produces(), inSubResource));
        if (cached != null) {
            bound.writer().forEach(cached::refuseInterceptor);
        }
        return cached;
    }

    private Filters filtersOf(ResourceMethod method, boolean inSubResource, Problems problems) {
        if (method.httpMethod() != null) {
            return filters.of(method, ranked -> roles.ofMethod(method, inSubResource, ranked), problems);
        }
        // Dynamic features hear of a locator only if it has roles, since they may bind the login to those.
        return method.roles().admitsAnyone() || !rolesEnforced
                ? filters.global(ranked -> roles.ofLocator(method, ranked), problems)
                : filters.of(method, ranked -> roles.ofLocator(method, ranked), problems);
    }

    @Override
    public ValueSource instancesOf(Class<?> type, Problems problems) {
        return binder.instances(type, problems);
    }

    @Override
    public List<ContainerRequestFilter> preMatchingFilters() {
        return preMatching;
    }

    @Override
    public Filters globalFilters() {
        return global;
    }

    @Override
    public WriterChoices writers(List<MediaType> produces) {
        return new WriterChoices(providers, produces);
    }

    @Override
    public Session open(Call call) {
        return new ApplicationSession(call, requestSettings, linker, cache);
    }
}
