package dev.fairing.bench.harness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Starts each server anew in every round, and times it from the launch of its JVM to its first right reply. */
record StartUp(Call firstCall) implements Work {
    @Override
    public void measure(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException {
        Map<Server, List<Double>> millis = new LinkedHashMap<>();
        List<Server> order =
                new ArrayList<>(servers.stream().map(RunningServer::server).toList());
        for (int round = 0; round < 2 * run.options().rounds; round++) {
            for (Server server : order) {
                RunningServer started = run.launcher().start(server, firstCall, run);
                millis.computeIfAbsent(server, unused -> new ArrayList<>())
                        .add(started.firstReply().toNanos() / 1e6);
                started.stop();
            }
            Collections.reverse(order);
        }
        run.report().startUp(chosen, run.mode(), millis);
    }
}
