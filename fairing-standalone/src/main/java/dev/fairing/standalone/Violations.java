package dev.fairing.standalone;

import dev.fairing.core.reflection.Hierarchy;
import dev.fairing.standalone.binding.Binder;
import dev.fairing.standalone.binding.Param;
import dev.fairing.standalone.model.ResourceMethod;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.ConstraintViolationException;
import jakarta.validation.ElementKind;
import jakarta.validation.Path;
import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The violations of one call, worded as Dropwizard words them: "query param name size must be between 0 and 5". */
final class Violations extends ConstraintViolationException {
    private static final int MAX_LISTED = 100;

    private final transient ResourceMethod method;
    private final boolean inResult;

    Violations(Set<? extends ConstraintViolation<?>> violations, ResourceMethod method, boolean inResult) {
        super(violations);
        this.method = method;
        this.inResult = inResult;
    }

    /** 422 if only the body is at fault, 400 if a parameter is, and 500 if the server's own result is. */
    int status() {
        return inResult ? 500 : getConstraintViolations().stream().allMatch(this::isInBody) ? 422 : 400;
    }

    List<String> errors() {
        return getConstraintViolations().stream()
                .map(v -> (subject(v) + " " + v.getMessage()).strip())
                .sorted()
                .limit(MAX_LISTED)
                .toList();
    }

    private boolean isInBody(ConstraintViolation<?> violation) {
        Annotation[] parameter = parameterOf(nodes(violation));
        return parameter != null && Binder.isEntity(parameter);
    }

    private String subject(ConstraintViolation<?> violation) {
        List<Path.Node> nodes = nodes(violation);
        Annotation[] parameter = parameterOf(nodes);
        List<Path.Node> properties = nodes.stream()
                .filter(node -> node.getKind() == ElementKind.PROPERTY)
                .toList();
        String path = properties.stream().map(Object::toString).collect(Collectors.joining("."));
        if (parameter != null && Binder.isEntity(parameter)) {
            // In a body that is a list, no property stands before the index.
            Integer index = properties.isEmpty() ? null : properties.get(0).getIndex();
            return path.isEmpty() ? "The request body" : index == null ? path : "[" + index + "]." + path;
        }
        Param param = parameter == null ? null : Param.of(parameter);
        if (param == null && !properties.isEmpty() && violation.getLeafBean() != null) {
            param = injected(
                    violation.getLeafBean().getClass(),
                    properties.get(properties.size() - 1).getName());
        }
        return param == null ? path : param.toString();
    }

    private Annotation @Nullable [] parameterOf(List<Path.Node> nodes) {
        return nodes.size() > 1 && nodes.get(1).getKind() == ElementKind.PARAMETER
                ? method.annotated()
                        .getParameterAnnotations()[
                        nodes.get(1).as(Path.ParameterNode.class).getParameterIndex()]
                : null;
    }

    /** What fills a field of a bean parameter or a resource. */
    private static @Nullable Param injected(Class<?> bean, String property) {
        return Hierarchy.of(bean).stream()
                .flatMap(type -> Arrays.stream(type.getDeclaredFields()))
                .filter(field -> field.getName().equals(property))
                .findFirst()
                .map(field -> Param.of(field.getAnnotations()))
                .orElse(null);
    }

    private static List<Path.Node> nodes(ConstraintViolation<?> violation) {
        return StreamSupport.stream(violation.getPropertyPath().spliterator(), false)
                .toList();
    }
}
