package dev.fairing.standalone.message;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The readers or writers for one kind of entity, sorted once. An application's own are asked for each entity, since
 * their answer may depend on the request. Fairing's always give the same answer, so they are asked once.
 */
public final class Candidates<P> {
    private final List<P> asked;
    private final Predicate<P> accepts;
    private final Supplier<@Nullable P> builtIn;
    private volatile @Nullable P settled;

    /**
     * @param asked the application's providers that rank above the built-in one, best first
     * @param builtIn gives the provider for when none of those accepts. Threads that race may each call it.
     */
    public Candidates(List<P> asked, Predicate<P> accepts, Supplier<@Nullable P> builtIn) {
        this.asked = asked;
        this.accepts = accepts;
        this.builtIn = builtIn;
    }

    /** The provider for the entity at hand, or null if there is none. */
    public @Nullable P pick() {
        for (int i = 0; i < asked.size(); i++) {
            if (accepts.test(asked.get(i))) {
                return asked.get(i);
            }
        }
        P provider = settled;
        if (provider == null) {
            provider = builtIn.get();
            settled = provider;
        }
        return provider;
    }
}
