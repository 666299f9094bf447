package dev.fairing.standalone;

import dev.fairing.core.reflection.Hierarchy;
import dev.fairing.core.reflection.Names;
import dev.fairing.standalone.application.Validation;
import dev.fairing.standalone.linking.Checks;
import dev.fairing.standalone.model.Introspector;
import dev.fairing.standalone.model.Problems;
import dev.fairing.standalone.model.ResourceMethod;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.Path;
import jakarta.validation.TraversableResolver;
import jakarta.validation.Valid;
import jakarta.validation.ValidationException;
import jakarta.validation.Validator;
import jakarta.validation.ValidatorFactory;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Null;
import jakarta.validation.executable.ExecutableValidator;
import jakarta.validation.metadata.BeanDescriptor;
import jakarta.validation.metadata.ConstraintDescriptor;
import jakarta.validation.metadata.MethodDescriptor;
import jakarta.validation.metadata.ParameterDescriptor;
import jakarta.validation.metadata.PropertyDescriptor;
import jakarta.validation.metadata.ValidateUnwrappedValue;
import jakarta.validation.valueextraction.ExtractedValue;
import jakarta.validation.valueextraction.UnwrapByDefault;
import jakarta.validation.valueextraction.ValueExtractor;
import jakarta.ws.rs.core.Response;
import java.lang.annotation.ElementType;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.hibernate.validator.HibernateValidator;
import org.hibernate.validator.HibernateValidatorConfiguration;
import org.jspecify.annotations.Nullable;

/** Links Bean Validation to the resource methods that have constraints. The others never meet the validator. */
final class BeanValidation implements Validation {
    private final Supplier<ValidatorFactory> factory;

    BeanValidation(Supplier<ValidatorFactory> factory) {
        this.factory = factory;
    }

    static ValidatorFactory defaultFactory() {
        HibernateValidatorConfiguration configuration = jakarta.validation.Validation.byProvider(
                        HibernateValidator.class)
                .configure()
                .addValueExtractor(new StageValue());
        if (configuration.getBootstrapConfiguration().getMessageInterpolatorClassName() == null) {
            configuration.messageInterpolator(new LateMessages(configuration));
        }
        return configuration.buildValidatorFactory();
    }

    @Override
    public Checks checksFor(ResourceMethod method, Problems problems) {
        try {
            BeanDescriptor bean = factory.get().getValidator().getConstraintsForClass(method.resourceClass());
            MethodDescriptor constraints = bean.getConstraintsForMethod(
                    method.handling().getName(), method.handling().getParameterTypes());
            if (constraints != null) {
                constraints.getParameterDescriptors().forEach(parameter -> checkOptional(method, parameter, problems));
            }
            return new Checks(
                    argumentCheck(
                            method, constraints != null && constrainsParameters(constraints), resourceValidator(bean)),
                    constraints != null && constrainsResult(constraints) ? resultCheck(method, constraints) : null);
        } catch (ValidationException e) {
            problems.add(
                    Names.of(method.resourceClass()),
                    "its constraints are declared wrongly (" + e.getMessage() + ")",
                    "Correct the declaration that the validator names");
            return Checks.NONE;
        }
    }

    /** The descriptor's own answer overlooks a constraint inside a type, such as {@code Optional<@Size String>}. */
    private static boolean constrainsParameters(MethodDescriptor method) {
        return method.hasConstrainedParameters()
                || method.getParameterDescriptors().stream()
                        .anyMatch(parameter ->
                                !parameter.getConstrainedContainerElementTypes().isEmpty());
    }

    private static boolean constrainsResult(MethodDescriptor method) {
        return method.hasConstrainedReturnValue()
                || !method.getReturnValueDescriptor()
                        .getConstrainedContainerElementTypes()
                        .isEmpty();
    }

    private Checks.@Nullable OfArguments argumentCheck(
            ResourceMethod method, boolean parameters, @Nullable Validator ofResource) {
        ExecutableValidator executables = factory.get().getValidator().forExecutables();
        if (ofResource == null) {
            return parameters
                    ? (resource, arguments) -> report(
                            executables.validateParameters(resource, method.handling(), arguments), method, false)
                    : null;
        }
        return (resource, arguments) -> {
            Set<ConstraintViolation<Object>> violations = new HashSet<>(ofResource.validate(resource));
            violations.addAll(executables.validateParameters(resource, method.handling(), arguments));
            report(violations, method, false);
        };
    }

    /** A constraint on a stage is meant for its value, and a {@code @Valid} on a Response for its entity. */
    private Checks.OfResult resultCheck(ResourceMethod method, MethodDescriptor constraints) {
        Validator validator = factory.get().getValidator();
        ExecutableValidator executables = validator.forExecutables();
        boolean later = method.handling().getReturnType().isAssignableFrom(CompletableFuture.class)
                && method.handling().getReturnType() != Object.class;
        boolean cascades = constraints.getReturnValueDescriptor().isCascaded();
        return (resource, result) -> {
            report(
                    executables.validateReturnValue(
                            resource, method.handling(), later ? CompletableFuture.completedFuture(result) : result),
                    method,
                    true);
            Object entity = result instanceof Response response ? response.getEntity() : later ? result : null;
            if (cascades && entity != null) {
                report(validator.validate(new Cascade(entity)), method, true);
            }
        };
    }

    /** For the constraints on a resource's own fields, if it has any. A resource method named like a getter is not run. */
    private @Nullable Validator resourceValidator(BeanDescriptor bean) {
        if (!bean.isBeanConstrained()) {
            return null;
        }
        Class<?> type = bean.getElementClass();
        Set<String> methods = Introspector.methodsOf(type, false, new Problems()).stream()
                .filter(method -> method.handling().getParameterCount() == 0)
                .map(method -> method.handling()
                        .getName()
                        .replaceFirst("^(get|is|has)", "")
                        .toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        Predicate<String> isData = property -> !methods.contains(property.toLowerCase(Locale.ROOT))
                || Hierarchy.of(type).stream()
                        .flatMap(t -> Arrays.stream(t.getDeclaredFields()))
                        .anyMatch(f -> f.getName().equals(property) && f.getAnnotations().length > 0);
        Set<String> skipped = bean.getConstrainedProperties().stream()
                .map(PropertyDescriptor::getPropertyName)
                .filter(isData.negate())
                .collect(Collectors.toSet());
        if (!bean.hasConstraints()
                && skipped.size() == bean.getConstrainedProperties().size()) {
            return null;
        }
        return factory.get()
                .usingContext()
                .traversableResolver(new Skipping(type, skipped))
                .getValidator();
    }

    /** The validator would find this out only on a request, and fail every one. */
    private static void checkOptional(ResourceMethod method, ParameterDescriptor parameter, Problems problems) {
        for (ConstraintDescriptor<?> constraint : parameter.getConstraintDescriptors()) {
            Class<?> annotation = constraint.getAnnotation().annotationType();
            boolean standard = annotation.getPackage() == NotNull.class.getPackage()
                    && annotation != NotNull.class
                    && annotation != Null.class;
            if (parameter.getElementClass() == Optional.class
                    && standard
                    && constraint.getValueUnwrapping() != ValidateUnwrappedValue.UNWRAP) {
                problems.add(
                        method.name(),
                        "@" + annotation.getSimpleName() + " cannot check an Optional",
                        "Put it on the value, as in Optional<@" + annotation.getSimpleName() + " ...>");
            }
        }
    }

    private static void report(
            Set<? extends ConstraintViolation<?>> violations, ResourceMethod method, boolean inResult) {
        if (!violations.isEmpty()) {
            throw new Violations(violations, method, inResult);
        }
    }

    /** Lets the validator walk into an entity that may be a collection. */
    private record Cascade(@Valid Object entity) {}

    @UnwrapByDefault
    private static final class StageValue implements ValueExtractor<CompletionStage<@ExtractedValue ?>> {
        @Override
        public void extractValues(CompletionStage<?> stage, ValueReceiver receiver) {
            receiver.value(null, stage.toCompletableFuture().getNow(null));
        }
    }

    private record Skipping(Class<?> resource, Set<String> properties) implements TraversableResolver {
        @Override
        public boolean isReachable(Object bean, Path.Node property, Class<?> root, Path path, ElementType kind) {
            return !resource.isInstance(bean) || !properties.contains(property.getName());
        }

        @Override
        public boolean isCascadable(Object bean, Path.Node property, Class<?> root, Path path, ElementType kind) {
            return true;
        }
    }
}
