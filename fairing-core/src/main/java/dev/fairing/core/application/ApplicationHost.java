package dev.fairing.core.application;

import dev.fairing.core.binding.Binder;
import dev.fairing.core.binding.Contexts;
import dev.fairing.core.binding.Singletons;
import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Filters;
import dev.fairing.core.engine.Host;
import dev.fairing.core.engine.Session;
import dev.fairing.core.linking.Endpoint;
import dev.fairing.core.linking.Endpoints;
import dev.fairing.core.linking.Linker;
import dev.fairing.core.linking.RouteTable;
import dev.fairing.core.linking.ValueSource;
import dev.fairing.core.model.Hierarchy;
import dev.fairing.core.model.Introspector;
import dev.fairing.core.model.Problems;
import dev.fairing.core.model.ResourceMethod;
import dev.fairing.core.providers.ProviderSet;
import dev.fairing.core.providers.Ranked;
import dev.fairing.core.providers.Registration;
import dev.fairing.core.providers.Registry;
import dev.fairing.core.providers.ServiceFeatures;
import dev.fairing.core.providers.StandardEntities;
import dev.fairing.core.request.BodyLimits;
import dev.fairing.core.request.RequestSettings;
import dev.fairing.core.response.WriterChoices;
import dev.fairing.core.routing.Percent;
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
     */
    public record Settings(
            List<Object> components,
            List<Object> defaults,
            Validation validation,
            String rootPath,
            BodyLimits limits,
            RolePolicy roles) {}

    private static final Logger LOG = LoggerFactory.getLogger(ApplicationHost.class);

    private final Registry registry;
    private final ProviderSet providers = new ProviderSet();
    private final Singletons singletons;
    private final Binder binder;
    private final FilterBinding filters;
    private final List<ContainerRequestFilter> preMatching;
    private final Filters global;
    private final RoleBinding roles;
    private final Validation validation;
    private final RequestSettings requestSettings;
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
        preMatching = filters.preMatching(problems);
        global = filters.global(problems);
        roles = new RoleBinding(settings.roles, preMatching);
        validation = settings.validation;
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
        return RouteTable.of(linker, requestSettings.basePath(), !preMatching.isEmpty());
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
                            Problems.nameOf(type),
                            "it has a @Path but no resource method",
                            "Annotate a public method with @GET or another HTTP method");
                }
                endpoints.addAll(own);
            } else if (registration.contracts().isEmpty()) {
                problems.add(
                        Problems.nameOf(type),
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
            boolean locator = method.httpMethod() == null;
            if (locator && filters.mayFilterRequests()) {
                roles.warnUnchecked(method);
            }
            Filters own = locator
                    ? global
                    : filters.of(method, ranked -> roles.withCheck(method, instances == null, ranked), problems);
            endpoints.add(new Endpoint(
                    method,
                    instances,
                    binder.arguments(method, instances != null, problems),
                    own,
                    validation.checksFor(method, problems),
                    roles.checksUsers(own.request())));
        }
        return endpoints;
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
        return new ApplicationSession(call, requestSettings, linker);
    }
}
