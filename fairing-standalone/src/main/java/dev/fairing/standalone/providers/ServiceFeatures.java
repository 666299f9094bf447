package dev.fairing.standalone.providers;

import dev.fairing.standalone.model.Problems;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.core.Feature;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Registers the features that {@link ServiceLoader} finds through the thread's context class loader. */
public final class ServiceFeatures {
    private static final String SWITCH = "jakarta.ws.rs.loadServices";

    private ServiceFeatures() {}

    /** A class that the application has registered itself is left as it is. */
    public static void addTo(Registry registry, Problems problems) {
        if ("false".equalsIgnoreCase(String.valueOf(registry.getProperty(SWITCH)))) {
            return;
        }
        for (Class<?> contract : List.of(Feature.class, DynamicFeature.class)) {
            try {
                ServiceLoader.load(contract).stream()
                        .filter(service -> !registry.isRegistered(service.type()))
                        .forEach(service -> registry.register(service.get()));
            } catch (ServiceConfigurationError e) {
                problems.add(
                        "META-INF/services/" + contract.getName(),
                        "a feature cannot be loaded (" + e.getMessage() + ")",
                        "Correct the entry, or set the property " + SWITCH + " to false");
            }
        }
    }
}
