package dev.fairing.standalone.application;

import dev.fairing.core.reflection.Names;
import dev.fairing.standalone.model.ResourceMethod;
import dev.fairing.standalone.model.Roles;
import dev.fairing.standalone.providers.Ranked;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestFilter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Places the check of roles among the request filters of each resource method and locator. */
final class RoleBinding {
    private static final Logger LOG = LoggerFactory.getLogger(RoleBinding.class);

    private final RolePolicy policy;
    private final boolean logsInBeforeMatching;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    RoleBinding(RolePolicy policy, List<Ranked<ContainerRequestFilter>> preMatching) {
        this.policy = policy;
        this.logsInBeforeMatching = preMatching.stream().anyMatch(RoleBinding::hasLoginPriority);
    }

    private static boolean hasLoginPriority(Ranked<?> filter) {
        return filter.priority() >= Priorities.AUTHENTICATION && filter.priority() <= Priorities.AUTHORIZATION;
    }

    /**
     * The filters of a resource method, with the check behind those that log users in and before those that may read
     * the body or answer.
     *
     * @param inSubResource whether a locator, which is known only for each request, may add roles
     */
    List<ContainerRequestFilter> ofMethod(
            ResourceMethod method, boolean inSubResource, List<Ranked<ContainerRequestFilter>> ranked) {
        if (method.roles().admitsAnyone() && !inSubResource) {
            return Ranked.providers(ranked);
        }
        return Stream.concat(Stream.of(check(method, ranked)), afterCheck(ranked).stream())
                .toList();
    }

    /** What runs before a locator. Without roles or the server's own login that is nothing, as Jakarta REST 6.5 has it. */
    List<ContainerRequestFilter> ofLocator(ResourceMethod locator, List<Ranked<ContainerRequestFilter>> ranked) {
        Roles roles = locator.roles();
        boolean checked = roles.deniesAll() || (policy.enforced() && !roles.admitsAnyone());
        return checked || policy.hasOwnLogin() ? List.of(check(locator, ranked)) : List.of();
    }

    private ContainerRequestFilter check(ResourceMethod method, List<Ranked<ContainerRequestFilter>> ranked) {
        List<ContainerRequestFilter> late = afterCheck(ranked);
        if (policy.enforced()
                && !method.roles().needed().isEmpty()
                && !logsInBeforeMatching
                && ranked.stream().noneMatch(RoleBinding::hasLoginPriority)) {
            warnOf(late, method);
        }
        return new RoleCheck(Ranked.providers(ranked.subList(0, ranked.size() - late.size())), method.roles(), policy);
    }

    private static List<ContainerRequestFilter> afterCheck(List<Ranked<ContainerRequestFilter>> ranked) {
        return ranked.stream()
                .filter(filter -> filter.priority() > Priorities.AUTHORIZATION)
                .map(Ranked::provider)
                .toList();
    }

    private void warnOf(List<ContainerRequestFilter> late, ResourceMethod method) {
        String names = late.stream().map(filter -> Names.of(filter.getClass())).collect(Collectors.joining(", "));
        if (!late.isEmpty() && warned.add(names)) {
            LOG.warn(
                    "The roles of {} are checked before these request filters run: {}. If one of them logs users in, every user"
                            + " will get 401 until it has @Priority(Priorities.AUTHENTICATION). If it checks roles itself, call enforceRoles(false)",
                    method.name(),
                    names);
        }
    }
}
