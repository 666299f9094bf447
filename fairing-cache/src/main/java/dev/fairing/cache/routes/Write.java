package dev.fairing.cache.routes;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A request that may change the data of cached classes. From the start of its method until its end, their replies are
 * neither served nor kept, since the cache cannot tell when the change is committed. Any thread may call it.
 */
public final class Write {
    private final List<CachedClass> classes;
    private final AtomicInteger firstStatus = new AtomicInteger();
    private final AtomicBoolean ended = new AtomicBoolean();

    Write(List<CachedClass> classes) {
        this.classes = classes;
        classes.forEach(CachedClass::writeBegun);
    }

    /** Notes the status before the response filters. Only the first counts, as a filter may fail after the commit. */
    public void answered(int status) {
        firstStatus.compareAndSet(0, status);
    }

    /** Drops the replies, unless the write was refused with a 4xx. One that has failed may have changed something first. */
    public void dropUnlessRefused() {
        if (firstStatus.get() / 100 != 4) {
            classes.forEach(CachedClass::drop);
        }
    }

    /** The application has finished its work after the request was answered, such as by a timeout. */
    public void finishedLate() {
        classes.forEach(CachedClass::drop);
    }

    /** The last of the application's filters has returned. */
    public void end() {
        dropUnlessRefused();
        if (ended.compareAndSet(false, true)) {
            classes.forEach(CachedClass::writeEnded);
        }
    }
}
