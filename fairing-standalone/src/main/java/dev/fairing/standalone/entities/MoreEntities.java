package dev.fairing.standalone.entities;

import dev.fairing.standalone.providers.ProviderSet;
import dev.fairing.standalone.providers.StandardEntities;
import dev.fairing.standalone.request.BodyLimits;
import jakarta.ws.rs.ext.Providers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The entity types of Jakarta REST 4.2.4 that need more than {@code java.base}. */
public final class MoreEntities {
    private MoreEntities() {}

    /** Those whose API is on the class path. */
    public static List<Object> providers() {
        List<Object> providers = new ArrayList<>(List.of(new SourceProvider()));
        if (isPresent("jakarta.activation.DataSource")) {
            providers.add(new DataSourceProvider());
        }
        if (isPresent("jakarta.xml.bind.JAXBContext")) {
            providers.add(new JaxbProvider.OfElements());
            providers.add(new JaxbProvider.OfClasses());
        }
        return providers;
    }

    /** All standard readers and writers, for a part that belongs to no request. */
    public static Providers withoutApplication() {
        return Detached.PROVIDERS;
    }

    private static boolean isPresent(String className) {
        try {
            Class.forName(className, false, MoreEntities.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    private static final class Detached {
        static final Providers PROVIDERS = ProviderSet.of(
                Stream.concat(StandardEntities.providers(BodyLimits.DEFAULT.maxFields()).stream(), providers().stream())
                        .toList());
    }
}
