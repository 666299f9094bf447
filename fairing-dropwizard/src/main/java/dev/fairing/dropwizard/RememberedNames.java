package dev.fairing.dropwizard;

import dev.fairing.core.reflection.Hierarchy;
import io.dropwizard.jersey.validation.JerseyParameterNameProvider;
import jakarta.validation.ParameterNameProvider;
import jakarta.validation.ValidatorFactory;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Dropwizard names a parameter for the validator by parsing its method's annotations, which the JDK does not cache, each
 * time that it is validated. This remembers the names.
 */
final class RememberedNames implements ParameterNameProvider {
    private final ParameterNameProvider provider;
    private final Map<Executable, List<String>> names = new ConcurrentHashMap<>();

    private RememberedNames(ParameterNameProvider provider) {
        this.provider = provider;
    }

    /** The same factory, under all its interfaces, but for the names that its validators use. */
    static ValidatorFactory in(ValidatorFactory factory) {
        if (factory.getParameterNameProvider().getClass() != JerseyParameterNameProvider.class) {
            return factory;
        }
        ParameterNameProvider remembered = new RememberedNames(factory.getParameterNameProvider());
        Class<?>[] interfaces = Hierarchy.of(factory.getClass()).stream()
                .filter(Class::isInterface)
                .toArray(Class<?>[]::new);
        return (ValidatorFactory) Proxy.newProxyInstance(
                factory.getClass().getClassLoader(), interfaces, (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals("getValidator")
                                ? factory.usingContext()
                                        .parameterNameProvider(remembered)
                                        .getValidator()
                                : method.invoke(factory, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    @Override
    public List<String> getParameterNames(Constructor<?> constructor) {
        return provider.getParameterNames(constructor);
    }

    @Override
    public List<String> getParameterNames(Method method) {
        List<String> known = names.get(method);
        return known != null ? known : names.computeIfAbsent(method, unused -> provider.getParameterNames(method));
    }
}
