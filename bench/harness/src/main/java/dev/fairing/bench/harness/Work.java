package dev.fairing.bench.harness;

import java.io.IOException;
import java.util.List;

/** What a case does to its servers. */
interface Work {
    /** A request that shows that a server is ready for this work. */
    Call firstCall();

    /** Whether its servers need something first, so that it starts them itself and is given none. */
    default boolean startsItsServers() {
        return false;
    }

    void measure(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException;
}
