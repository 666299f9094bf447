package dev.fairing.views;

import org.jspecify.annotations.Nullable;

/**
 * What a key held from some time on.
 *
 * @param number microseconds since 1970, or a little more; of two versions the higher wins
 * @param view null for a deletion
 */
record Version(long number, @Nullable View view) {
    static final Version NONE = new Version(0, null);

    private static final int OVERHEAD = 150;

    Version orNewer(@Nullable Version other) {
        return other != null && other.number > number ? other : this;
    }

    int weight(String key) {
        return (int) Math.min(Integer.MAX_VALUE, OVERHEAD + 2L * key.length() + (view == null ? 0 : view.weight()));
    }
}
