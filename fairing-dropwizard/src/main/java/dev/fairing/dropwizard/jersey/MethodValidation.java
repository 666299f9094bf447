package dev.fairing.dropwizard.jersey;

import io.dropwizard.jersey.validation.DropwizardConfiguredValidator;
import io.dropwizard.jersey.validation.JerseyViolationException;
import io.dropwizard.validation.Validated;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.metadata.BeanDescriptor;
import jakarta.validation.metadata.MethodDescriptor;
import jakarta.validation.metadata.ReturnValueDescriptor;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.Set;
import org.glassfish.jersey.server.internal.inject.ConfiguredValidator;
import org.glassfish.jersey.server.model.Invocable;
import org.jspecify.annotations.Nullable;

/** Calls the application's validator, unless that is Dropwizard's own and would find nothing to check. */
final class MethodValidation {
    /** Found at the first call, as a proxy or subclass may add constraints. */
    private record Needs(Class<?> resourceClass, boolean arguments, boolean onlyParameters, boolean result) {}

    private final ConfiguredValidator validator;
    private final Invocable invocable;
    private volatile @Nullable Needs needs;

    MethodValidation(ConfiguredValidator validator, Invocable invocable) {
        this.validator = validator;
        this.invocable = invocable;
    }

    void checkArguments(Object resource, @Nullable Object[] arguments) {
        Needs known = needsOf(resource);
        if (known.onlyParameters) {
            // Dropwizard's own call would look for groups and for constraints on the resource again.
            Set<ConstraintViolation<Object>> violations =
                    validator.forExecutables().validateParameters(resource, invocable.getHandlingMethod(), arguments);
            if (!violations.isEmpty()) {
                Set<ConstraintViolation<Object>> inDropwizardsOrder = new HashSet<>();
                inDropwizardsOrder.addAll(violations);
                throw new JerseyViolationException(inDropwizardsOrder, invocable);
            }
        } else if (known.arguments) {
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
            return new Needs(type, true, false, true);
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
                !bean.isBeanConstrained() && method != null && !grouped,
                result != null
                        && (result.hasConstraints()
                                || result.isCascaded()
                                || !result.getConstrainedContainerElementTypes().isEmpty()));
    }
}
