package dev.fairing.tokens.redis;

import java.time.Duration;
import java.util.OptionalInt;

/**
 * How many replicas of one master must have a change before it is granted, if the user has given no number. It is every
 * replica that could take over. A replica counts from when it attaches. It goes on counting when it falls silent, since
 * it may be taking over at that very moment. Only the event loop touches this.
 */
final class AwaitedReplicas {
    /** How long a silent replica counts where no Sentinel or cluster says whether it could take over. */
    static final Duration ABSENCE = Duration.ofSeconds(30);

    private String run = "";
    private int count;
    private long lastComplete;

    /**
     * @param eligible how many replicas the Sentinels or the cluster have not given up on
     * @param now by {@link System#nanoTime}
     */
    void update(MasterState master, OptionalInt eligible, long now) {
        if (!master.run().equals(run)) {
            run = master.run();
            count = master.attached();
            lastComplete = now;
            return;
        }
        int kept = Math.min(count, eligible.orElse(now - lastComplete < ABSENCE.toNanos() ? count : 0));
        count = Math.max(master.responsive(), kept);
        if (master.responsive() == count) {
            lastComplete = now;
        }
    }

    int count() {
        return count;
    }
}
