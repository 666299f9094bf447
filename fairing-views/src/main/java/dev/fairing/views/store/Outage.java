package dev.fairing.views.store;

import dev.fairing.views.document.ViewFailure;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether something fails now, logged when that begins and ends. Any thread may use it. */
public final class Outage {
    /** All of the views' lines go to this logger. */
    public static final String LOGGER = "dev.fairing.views.Views";

    private static final Logger LOG = LoggerFactory.getLogger(LOGGER);

    private final String subject;
    private volatile @Nullable ViewFailure current;

    public Outage(String subject) {
        this.subject = subject;
    }

    /**
     * Returns the failure. One that somebody must mend, such as a wrong password, is logged even during an outage, and
     * is not replaced by the timeouts that follow from it.
     */
    public synchronized ViewFailure began(ViewFailure failure) {
        ViewFailure before = current;
        if (before == null || (before.mayPass() && !failure.mayPass())) {
            LOG.warn("{}", failure.getMessage());
        }
        if (before == null || before.mayPass() || !failure.mayPass()) {
            current = failure;
        }
        return failure;
    }

    public synchronized void ended() {
        if (current != null) {
            current = null;
            LOG.info("{} works again", subject);
        }
    }

    public Optional<ViewFailure> failure() {
        return Optional.ofNullable(current);
    }

    public Optional<String> fault() {
        return failure().map(ViewFailure::getMessage);
    }
}
