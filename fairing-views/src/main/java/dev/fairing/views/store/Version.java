package dev.fairing.views.store;

import dev.fairing.views.document.View;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a key held from some time on.
 *
 * @param number microseconds since 1970, or a little more; of two versions the higher wins
 * @param view null for a deletion
 */
public record Version(long number, @Nullable View view) {
    static final Version NONE = new Version(0, null);

    private static final int OVERHEAD = 150;

    /** The number of a version that is made now. */
    public static long now() {
        return TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis());
    }

    public Version orNewer(@Nullable Version other) {
        return other != null && other.number > number ? other : this;
    }

    int weight(String key) {
        return (int) Math.min(Integer.MAX_VALUE, OVERHEAD + 2L * key.length() + (view == null ? 0 : view.weight()));
    }
}
