package dev.fairing.dropwizard.jersey;

import io.dropwizard.jersey.validation.DropwizardConfiguredValidator;
import io.dropwizard.validation.Validated;
import jakarta.validation.metadata.BeanDescriptor;
import jakarta.validation.metadata.MethodDescriptor;
import jakarta.validation.metadata.ReturnValueDescriptor;
import java.lang.reflect.Method;
import org.glassfish.jersey.server.internal.inject.ConfiguredValidator;
import org.glassfish.jersey.server.model.Invocable;
import org.jspecify.annotations.Nullable;

/** Calls the application's validator, unless that is Dropwizard's own and would find nothing to check. */
final class MethodValidation {
    /** Found at the first call, as a proxy or subclass may add constraints. */
    private record Needs(Class<?> resourceClass, boolean arguments, boolean result) {}

    private final ConfiguredValidator validator;
    private final Invocable invocable;
    private volatile @Nullable Needs needs;

    MethodValidation(ConfiguredValidator validator, Invocable invocable) {
        this.validator = validator;
        this.invocable = invocable;
    }

    void checkArguments(Object resource, @Nullable Object[] arguments) {
        if (needsOf(resource).arguments) {
            validator.validateResourceAndInputParams(resource, invocable, arguments);
        }
    }

    void checkResult(Object resource, @Nullable Object result) {
        if (needsOf(resource).result) {
            validator.validateResult(resource, invocable, result);
        }
    }

    private Needs needsOf(Object resource) {
        Needs known = needs;
        if (known == null || known.resourceClass != resource.getClass()) {
            known = examine(resource.getClass());
            needs = known;
        }
        return known;
    }

    private Needs examine(Class<?> type) {
        if (validator.getClass() != DropwizardConfiguredValidator.class) {
            return new Needs(type, true, true);
        }
        BeanDescriptor bean = validator.getConstraintsForClass(type);
        Method handling = invocable.getHandlingMethod();
        MethodDescriptor method = bean.getConstraintsForMethod(handling.getName(), handling.getParameterTypes());
        boolean grouped = invocable.getParameters().stream()
                .anyMatch(parameter -> parameter.isAnnotationPresent(Validated.class));
        ReturnValueDescriptor result = method == null ? null : method.getReturnValueDescriptor();
        return new Needs(
                type,
                bean.isBeanConstrained() || method != null || grouped,
                result != null
                        && (result.hasConstraints()
                                || result.isCascaded()
                                || !result.getConstrainedContainerElementTypes().isEmpty()));
    }
}
