package dev.fairing.core.model;

import jakarta.annotation.security.DenyAll;
import jakarta.annotation.security.PermitAll;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.core.SecurityContext;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Who may call a resource method or a locator, by its security annotations.
 *
 * @param needed a user must have one role of each of these lists. With no list, anyone may call it
 */
public record Roles(boolean deniesAll, List<List<String>> needed) {
    public static final Roles ANYONE = new Roles(false, List.of());

    private static final Logger LOG = LoggerFactory.getLogger(Roles.class);
    /** As in servlets, this role is that of every user who has logged in. */
    private static final String ANY_USER = "**";

    /**
     * An annotation on the method, or on one that it overrides, wins over any on a class. Where an inherited method's own
     * class says one thing and the resource's class another, both hold.
     *
     * @param overrides the method, and then those that it overrides
     */
    static Roles of(Class<?> type, List<Method> overrides, Method handling, Method annotated) {
        Stream.concat(overrides.stream(), Hierarchy.of(type).stream())
                .flatMap(element -> Stream.of(element.getDeclaredAnnotations()))
                .filter(annotation ->
                        annotation.annotationType().getPackageName().equals("javax.annotation.security"))
                .findFirst()
                .ifPresent(old -> LOG.warn(
                        "{} has {}, which is ignored. Use the annotation from jakarta.annotation.security",
                        Problems.nameOf(type, handling),
                        old));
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
        RolesAllowed allowed = element.getDeclaredAnnotation(RolesAllowed.class);
        if (element.getDeclaredAnnotation(DenyAll.class) != null) {
            return Optional.of(new Roles(true, List.of()));
        }
        if (allowed != null) {
            return Optional.of(new Roles(false, List.of(List.of(allowed.value()))));
        }
        return element.getDeclaredAnnotation(PermitAll.class) == null ? Optional.empty() : Optional.of(ANYONE);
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
