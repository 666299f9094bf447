package dev.fairing.standalone.providers;

import dev.fairing.standalone.binding.Singletons;
import dev.fairing.standalone.model.Problems;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A provider for one contract, ready for use. A lower priority comes first. */
public record Ranked<T>(T provider, int priority) {
    /** The registered providers of a contract, by priority and then in the order of registration. */
    public static <T> List<Ranked<T>> all(
            Class<T> contract, Registry registry, Singletons singletons, Problems problems) {
        List<Ranked<T>> found = new ArrayList<>();
        for (Registration registration : registry.registrations()) {
            Integer priority = registration.contracts().get(contract);
            Object provider = priority == null ? null : singletons.prepare(registration.component(), problems);
            if (priority != null && provider != null) {
                found.add(new Ranked<>(contract.cast(provider), priority));
            }
        }
        found.sort(Comparator.comparingInt(Ranked::priority));
        return found;
    }

    public static <T> List<T> providers(List<Ranked<T>> ranked) {
        return ranked.stream().map(Ranked::provider).toList();
    }
}
