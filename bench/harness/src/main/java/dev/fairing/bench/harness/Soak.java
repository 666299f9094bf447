package dev.fairing.bench.harness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Loads a server for minutes, with new connections and another request every ten seconds, and watches its memory. */
record Soak(List<Call> calls, int minutes) implements Work {
    private static final double MOST_HEAP_GROWTH = 2;
    private static final double MOST_RESIDENT_GROWTH = 1.15;

    @Override
    public Call firstCall() {
        return calls.get(0);
    }

    @Override
    public void measure(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException {
        Table table = new Table(1, List.of("Server", "Minute", "Requests so far", "Live heap MB", "Resident MB"));
        for (RunningServer server : servers) {
            List<Memory> samples = new ArrayList<>();
            long requests = 0;
            for (int minute = 1; minute <= minutes; minute++) {
                for (int slice = 0; slice < 6; slice++) {
                    requests += run.wrk()
                            .start(
                                    server,
                                    calls.get(slice % calls.size()),
                                    64,
                                    0,
                                    10,
                                    run.machine().wrkCores(Mode.UNPINNED))
                            .await()
                            .requests();
                }
                Memory now = Memory.of(server);
                samples.add(now);
                table.add(List.of(
                        server.server().title(),
                        Integer.toString(minute),
                        Report.format("%,d", requests),
                        Report.format("%.1f", now.liveHeap()),
                        Report.format("%,.0f", now.resident())));
            }
            Memory first = samples.get(0);
            Memory last = samples.get(minutes - 1);
            run.report()
                    .check(
                            last.liveHeap() <= first.liveHeap() + MOST_HEAP_GROWTH
                                    && last.resident() <= first.resident() * MOST_RESIDENT_GROWTH,
                            server.server().title() + " grew from " + first + " to " + last);
            for (Call call : calls) {
                server.settle(call);
            }
        }
        run.report().print(chosen.title() + ", " + run.mode(), table);
    }
}
