package dev.fairing.standalone.model;

import dev.fairing.core.reflection.Hierarchy;
import jakarta.ws.rs.core.SecurityContext;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Who may call a resource method or a locator, by its security annotations.
 *
 * @param needed a user must have one role of each of these lists. With no list, anyone may call it
 */
public record Roles(boolean deniesAll, List<List<String>> needed) {
    public static final Roles ANYONE = new Roles(false, List.of());

    /** The annotations had the second name before Jakarta EE 9, and an IDE still offers it. Both count. */
    private static final List<String> PACKAGES = List.of("jakarta.annotation.security", "javax.annotation.security");

    /** As in servlets, this role is that of every user who has logged in. */
    private static final String ANY_USER = "**";

    /**
     * An annotation on the method, or on one that it overrides, wins over any on a class. Where an inherited method's own
     * class says one thing and the resource's class another, both hold.
     *
     * @param overrides the method, and then those that it overrides
     */
    static Roles of(Class<?> type, List<Method> overrides, Method handling, Method annotated) {

        Optional<Roles> own =
                overrides.stream().flatMap(method -> on(method).stream()).findFirst();
        if (own.isPresent()) {
            return own.get();
        }
        Optional<Class<?>> nearest = annotatedFrom(type);
        Optional<Class<?>> ofInterface = annotatedFrom(annotated.getDeclaringClass())
                .filter(other -> nearest.isEmpty() || !other.isAssignableFrom(nearest.get()));
        return Stream.of(nearest, annotatedFrom(handling.getDeclaringClass()), ofInterface)
                .flatMap(Optional::stream)
                .flatMap(each -> on(each).stream())
                .reduce(ANYONE, Roles::and);
    }

    private static Optional<Class<?>> annotatedFrom(Class<?> type) {
        return Hierarchy.of(type).stream().filter(each -> on(each).isPresent()).findFirst();
    }

    /** Of several annotations in one place, the strictest counts. */
    private static Optional<Roles> on(AnnotatedElement element) {
        return Stream.of(element.getDeclaredAnnotations())
                .flatMap(annotation -> meaningOf(annotation).stream())
                .reduce(Roles::and);
    }

    private static Optional<Roles> meaningOf(Annotation annotation) {
        Class<? extends Annotation> type = annotation.annotationType();
        if (!PACKAGES.contains(type.getPackageName())) {
            return Optional.empty();
        }
        return switch (type.getSimpleName()) {
            case "DenyAll" -> Optional.of(new Roles(true, List.of()));
            case "PermitAll" -> Optional.of(ANYONE);
            case "RolesAllowed" -> Optional.of(new Roles(false, List.of(namesIn(annotation))));
            default -> Optional.empty();
        };
    }

    private static List<String> namesIn(Annotation rolesAllowed) {
        try {
            return List.of(
                    (String[]) rolesAllowed.annotationType().getMethod("value").invoke(rolesAllowed));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot read the roles of " + rolesAllowed, e);
        }
    }

    public Roles and(Roles other) {
        return new Roles(
                deniesAll || other.deniesAll,
                Stream.concat(needed.stream(), other.needed.stream()).distinct().toList());
    }

    public boolean admitsAnyone() {
        return !deniesAll && needed.isEmpty();
    }

    /** Whether a user has the roles that are needed. {@link #deniesAll} is not looked at. */
    public boolean areHeldBy(SecurityContext user) {
        for (List<String> choice : needed) {
            if (!hasOneOf(choice, user)) {
                return false;
            }
        }
        return true;
    }

    private static boolean hasOneOf(List<String> roles, SecurityContext user) {
        for (String role : roles) {
            if (role.equals(ANY_USER) ? user.getUserPrincipal() != null : user.isUserInRole(role)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String toString() {
        if (deniesAll || needed.contains(List.<String>of())) {
            return "nobody";
        }
        return needed.isEmpty()
                ? "anyone"
                : needed.stream()
                        .map(choice -> (choice.size() > 1 && needed.size() > 1 ? "(%s)" : "%s")
                                .formatted(String.join(" or ", choice).replace(ANY_USER, "any user")))
                        .collect(Collectors.joining(" and "));
    }
}
