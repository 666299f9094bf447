package dev.fairing.core.application;

import dev.fairing.core.model.ResourceMethod;
import dev.fairing.core.providers.OwnFilter;
import dev.fairing.core.providers.Ranked;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides for each resource method whether the server checks its roles, and warns where that may not be what was meant. */
final class RoleBinding {
    private static final Logger LOG = LoggerFactory.getLogger(RoleBinding.class);
    private static final String REMEDY =
            "Call enforceRoles(true) on the builder to have Fairing check them, or enforceRoles(false) if your filter does";

    private final RolePolicy policy;
    private final boolean hasPreMatching;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    RoleBinding(RolePolicy policy, List<ContainerRequestFilter> preMatching) {
        this.policy = policy;
        this.hasPreMatching = preMatching.stream().anyMatch(RoleBinding::isApplications);
    }

    private static boolean isApplications(ContainerRequestFilter filter) {
        return !(filter instanceof OwnFilter);
    }

    /** Whether the server checks the users of a route that has these request filters. */
    boolean checksUsers(List<ContainerRequestFilter> filters) {
        return switch (policy.enforcer()) {
            case SERVER -> true;
            case APPLICATION -> false;
            case UNDECIDED -> !hasPreMatching && filters.stream().noneMatch(RoleBinding::isApplications);
        };
    }

    /**
     * Adds the check behind the filters that authenticate, and before those that may read the body or answer.
     *
     * @param inSubResource whether a locator, which is known only for each request, may add roles
     */
    List<ContainerRequestFilter> withCheck(
            ResourceMethod method, boolean inSubResource, List<Ranked<ContainerRequestFilter>> ranked) {
        List<ContainerRequestFilter> filters = new ArrayList<>(Ranked.providers(ranked));
        if (method.roles().admitsAnyone() && !inSubResource) {
            return filters;
        }
        boolean checksUsers = checksUsers(filters);
        int place = (int) ranked.stream()
                .filter(filter -> filter.priority() <= Priorities.AUTHORIZATION)
                .count();
        if (!checksUsers) {
            warnUnchecked(method);
        } else if (!method.roles().needed().isEmpty()
                && policy.challenge() == null
                && !hasPreMatching
                && place == 0
                && filters.stream().anyMatch(RoleBinding::isApplications)) {
            LOG.warn(
                    "The roles of {} are checked before any of its request filters runs. Give the filter that logs users in @Priority(Priorities.AUTHENTICATION)",
                    method.name());
        }
        filters.add(place, new RoleCheck(method.roles(), checksUsers, policy.challenge()));
        return filters;
    }

    /** For a method or a locator whose roles are not enforced on some route. It warns once for each. */
    void warnUnchecked(ResourceMethod method) {
        if (policy.enforcer() == RolePolicy.Enforcer.UNDECIDED
                && !method.roles().needed().isEmpty()
                && warned.add(method.name())) {
            LOG.warn(
                    "@RolesAllowed is not enforced for {}, as one of the application's request filters may be doing that. {}",
                    method.name(),
                    REMEDY);
        }
    }
}
