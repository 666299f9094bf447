package dev.fairing.dropwizard.jersey;

import jakarta.ws.rs.ext.ParamConverter;
import jakarta.ws.rs.ext.ParamConverterProvider;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.glassfish.jersey.internal.inject.InjectionManager;
import org.glassfish.jersey.internal.inject.Providers;
import org.glassfish.jersey.internal.util.ReflectionHelper;
import org.glassfish.jersey.internal.util.collection.ClassTypePair;
import org.glassfish.jersey.model.Parameter;
import org.glassfish.jersey.server.spi.internal.ParamValueFactoryWithSource;
import org.jspecify.annotations.Nullable;

/**
 * Jersey's converter for {@code Optional<T>} searches for the converter of {@code T} anew for each value, through HK2
 * and two exceptions, which costs more than all of the engine. This has that search made once.
 */
final class OptionalConverters {
    private static final String SEARCHING =
            "org.glassfish.jersey.internal.inject.ParamConverters$OptionalCustomProvider";
    private static final Set<Parameter.Source> SOURCES = EnumSet.of(
            Parameter.Source.QUERY,
            Parameter.Source.PATH,
            Parameter.Source.HEADER,
            Parameter.Source.MATRIX,
            Parameter.Source.COOKIE,
            Parameter.Source.FORM);

    private OptionalConverters() {}

    static void link(Parameter parameter, ParamValueFactoryWithSource<?> value, InjectionManager injections) {
        if (parameter.getRawType() != Optional.class || !SOURCES.contains(parameter.getSource())) {
            return;
        }
        Object provider = Internals.field(value, "parameterFunction");
        if (!provider.getClass().getName().startsWith("org.glassfish.jersey.server.internal.inject.")) {
            return;
        }
        Object extractor = Internals.field(provider, "extractor");
        List<ClassTypePair> arguments = ReflectionHelper.getTypeArgumentAndClass(parameter.getType());
        if (arguments.size() == 1
                && Internals.is(extractor, "SingleValueExtractor")
                && Internals.field(extractor, "paramConverter")
                        .getClass()
                        .getName()
                        .startsWith(SEARCHING)) {
            Providers.getProviders(injections, ParamConverterProvider.class).stream()
                    .map(each -> each.getConverter(
                            arguments.get(0).rawClass(), arguments.get(0).type(), parameter.getAnnotations()))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(inner -> Internals.setField(extractor, "paramConverter", new Linked(inner)));
        }
    }

    private record Linked(ParamConverter<?> inner) implements ParamConverter<Optional<?>> {
        @Override
        public Optional<?> fromString(@Nullable String text) {
            return text == null || text.isEmpty() ? Optional.empty() : Optional.ofNullable(inner.fromString(text));
        }

        @Override
        public String toString(Optional<?> value) {
            return value.map(Object::toString).orElse("");
        }
    }
}
