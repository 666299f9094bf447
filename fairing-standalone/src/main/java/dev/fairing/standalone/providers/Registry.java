package dev.fairing.standalone.providers;

import dev.fairing.core.reflection.Hierarchy;
import dev.fairing.standalone.binding.Singletons;
import dev.fairing.standalone.model.Problems;
import jakarta.ws.rs.ConstrainedTo;
import jakarta.ws.rs.RuntimeType;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What an application and its features have registered, or what dynamic features have for one method. */
public final class Registry implements FeatureContext, Configuration {
    private static final Logger LOG = LoggerFactory.getLogger(Registry.class);

    private final List<Registration> registrations = new ArrayList<>();
    private final Map<String, Object> properties;
    private final List<Feature> enabled = new ArrayList<>();

    public Registry(Map<String, Object> properties) {
        this.properties = new LinkedHashMap<>(properties);
    }

    public List<Registration> registrations() {
        return Collections.unmodifiableList(registrations);
    }

    /** Lets each feature configure, those that features register included. */
    public void runFeatures(Singletons singletons, Problems problems) {
        for (int i = 0; i < registrations.size(); i++) {
            Registration next = registrations.get(i);
            if (next.contracts().containsKey(Feature.class)
                    && singletons.prepare(next.component(), problems) instanceof Feature feature
                    && feature.configure(this)) {
                enabled.add(feature);
            }
        }
    }

    /**
     * Unlike a class, an instance is not passed over for another of its class: dropping a second filter that is set up
     * differently could drop a check.
     */
    private Registry add(Object component, Map<Class<?>, Integer> contracts) {
        boolean repeated = registrations.stream()
                .anyMatch(earlier -> earlier.component() == component || earlier.type() == component);
        ConstrainedTo constraint = Hierarchy.find(Registration.typeOf(component), ConstrainedTo.class);
        if (constraint != null && constraint.value() != RuntimeType.SERVER) {
            LOG.warn(
                    "{} is constrained to the client, so it is ignored",
                    Registration.typeOf(component).getName());
        } else if (repeated) {
            LOG.warn(
                    "{} is registered twice; the first registration stands",
                    Registration.typeOf(component).getName());
        } else {
            Map<Class<?>, Integer> fulfilled = new HashMap<>(contracts);
            fulfilled.keySet().retainAll(Registration.contractsOf(component));
            registrations.add(new Registration(component, Map.copyOf(fulfilled)));
        }
        return this;
    }

    private Registry add(Object component, List<Class<?>> contracts, int priority) {
        return add(
                component,
                contracts.stream().distinct().collect(Collectors.toMap(contract -> contract, contract -> priority)));
    }

    @Override
    public Registry register(Object component) {
        return register(component, Registration.priorityOf(component));
    }

    @Override
    public Registry register(Object component, int priority) {
        return add(component, Registration.contractsOf(component), priority);
    }

    @Override
    public Registry register(Object component, Class<?>... contracts) {
        return contracts == null || contracts.length == 0
                ? this
                : add(component, List.of(contracts), Registration.priorityOf(component));
    }

    @Override
    public Registry register(Object component, Map<Class<?>, Integer> contracts) {
        return add(component, contracts);
    }

    @Override
    public Registry register(Class<?> type) {
        return register((Object) type);
    }

    @Override
    public Registry register(Class<?> type, int priority) {
        return register((Object) type, priority);
    }

    @Override
    public Registry register(Class<?> type, Class<?>... contracts) {
        return register((Object) type, contracts);
    }

    @Override
    public Registry register(Class<?> type, Map<Class<?>, Integer> contracts) {
        return add(type, contracts);
    }

    @Override
    public Registry property(String name, @Nullable Object value) {
        properties.compute(name, (unused, earlier) -> value);
        return this;
    }

    @Override
    public Configuration getConfiguration() {
        return this;
    }

    @Override
    public RuntimeType getRuntimeType() {
        return RuntimeType.SERVER;
    }

    @Override
    public Map<String, Object> getProperties() {
        return Collections.unmodifiableMap(properties);
    }

    @Override
    public @Nullable Object getProperty(String name) {
        return properties.get(name);
    }

    @Override
    public Collection<String> getPropertyNames() {
        return getProperties().keySet();
    }

    @Override
    public boolean isEnabled(Feature feature) {
        return enabled.contains(feature);
    }

    @Override
    public boolean isEnabled(Class<? extends Feature> type) {
        return enabled.stream().anyMatch(feature -> feature.getClass() == type);
    }

    @Override
    public boolean isRegistered(Object component) {
        return getInstances().contains(component);
    }

    @Override
    public boolean isRegistered(Class<?> type) {
        return registrations.stream().anyMatch(registration -> registration.type() == type);
    }

    @Override
    public Map<Class<?>, Integer> getContracts(Class<?> type) {
        return registrations.stream()
                .filter(r -> r.type() == type)
                .findFirst()
                .map(Registration::contracts)
                .orElse(Map.of());
    }

    @Override
    public Set<Class<?>> getClasses() {
        return registrations.stream()
                .filter(r -> r.component() instanceof Class<?>)
                .map(Registration::type)
                .collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public Set<Object> getInstances() {
        return registrations.stream()
                .map(Registration::component)
                .filter(c -> !(c instanceof Class<?>))
                .collect(Collectors.toUnmodifiableSet());
    }
}
