package dev.fairing.standalone.providers;

import dev.fairing.core.reflection.Hierarchy;
import jakarta.annotation.Priority;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.ext.ContextResolver;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.MessageBodyWriter;
import jakarta.ws.rs.ext.ParamConverterProvider;
import jakarta.ws.rs.ext.ReaderInterceptor;
import jakarta.ws.rs.ext.WriterInterceptor;
import java.util.List;
import java.util.Map;

/**
 * A registered class or instance.
 *
 * @param contracts the provider interfaces for which it counts, each with its priority
 */
public record Registration(Object component, Map<Class<?>, Integer> contracts) {
    private static final List<Class<?>> CONTRACTS = List.of(
            ContainerRequestFilter.class,
            ContainerResponseFilter.class,
            ReaderInterceptor.class,
            WriterInterceptor.class,
            MessageBodyReader.class,
            MessageBodyWriter.class,
            ExceptionMapper.class,
            ContextResolver.class,
            ParamConverterProvider.class,
            Feature.class,
            DynamicFeature.class);

    public Class<?> type() {
        return typeOf(component);
    }

    public static Class<?> typeOf(Object component) {
        return component instanceof Class<?> type ? type : component.getClass();
    }

    public static List<Class<?>> contractsOf(Object component) {
        return CONTRACTS.stream()
                .filter(contract -> contract.isAssignableFrom(typeOf(component)))
                .toList();
    }

    static int priorityOf(Object component) {
        Priority priority = Hierarchy.find(typeOf(component), Priority.class);
        return priority == null ? Priorities.USER : priority.value();
    }
}
