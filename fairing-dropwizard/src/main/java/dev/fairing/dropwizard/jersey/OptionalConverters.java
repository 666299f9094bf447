package dev.fairing.dropwizard.jersey;

import jakarta.ws.rs.ext.ParamConverter;
import jakarta.ws.rs.ext.ParamConverterProvider;
import java.util.EnumSet;
import java.util.List;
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
            // Jersey 3.1.11 searches the first of these lists, and 3.1.12 the second. Where they disagree, Jersey
            // decides.
            Found inner = search(
                    Providers.getProviders(injections, ParamConverterProvider.class), arguments.get(0), parameter);
            Found ofAll = search(
                    Providers.getAllProviders(injections, ParamConverterProvider.class), arguments.get(0), parameter);
            if (inner != null && ofAll != null && inner.provider == ofAll.provider) {
                Internals.setField(extractor, "paramConverter", new Linked(inner.converter));
            }
        }
    }

    private static @Nullable Found search(
            Iterable<ParamConverterProvider> providers, ClassTypePair type, Parameter parameter) {
        for (ParamConverterProvider provider : providers) {
            ParamConverter<?> converter =
                    provider.getConverter(type.rawClass(), type.type(), parameter.getAnnotations());
            if (converter != null) {
                return new Found(provider.getClass(), converter);
            }
        }
        return null;
    }

    private record Found(Class<?> provider, ParamConverter<?> converter) {}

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
