package dev.fairing.bench.harness;

import static dev.fairing.bench.harness.Report.format;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairing.content.coding.Coding;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * The CPU for one large compressed reply. Fairing is the last server, and each other is divided by it.
 *
 * @param paths where each server has the reply
 * @param withNginx whether nginx also serves it, from Fairing's own bytes
 */
record LargeReplies(Call firstCall, Map<Server, String> paths, String accepted, Ratio.Target target, boolean withNginx)
        implements Work {
    private static final int CONNECTIONS = 8;

    private record Peer(String title, long pid, Client client, String path, Ratio.@Nullable Target target) {}

    @Override
    public void measure(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException {
        List<Peer> peers = new ArrayList<>(servers.stream()
                .map(each -> new Peer(
                        each.server().title(),
                        each.pid(),
                        each.client(),
                        requireNonNull(paths.get(each.server())),
                        target))
                .toList());
        Peer ours = peers.get(peers.size() - 1);
        byte[] plain = fetch(ours, "identity").plain;
        boolean warm = true;
        for (Peer peer : peers) {
            warm &= warm(peer, run);
        }
        for (RunningServer server : servers) {
            server.moveTo(run.machine().serverCores(run.mode()));
        }
        try (Nginx nginx = withNginx ? new Nginx(plain, run) : null) {
            if (nginx != null) {
                // Next to Fairing, so that their turns follow each other.
                peers.add(
                        peers.size() - 1,
                        new Peer(
                                "nginx with `gzip_static`",
                                nginx.pid(),
                                nginx.client(),
                                Nginx.PATH,
                                new Ratio.Target(0.9, OptionalDouble.of(1.1))));
            }
            Map<Peer, List<Round>> rounds = rounds(peers, servers, chosen, run);
            Table table = new Table(
                    2, List.of("Server", "Coding", "Bytes", "Plain ÷ those", "Requests/s", "CPU µs a request"));
            for (Peer peer : peers) {
                Fetched reply = fetch(peer, accepted);
                run.report()
                        .check(Arrays.equals(reply.plain, plain), peer.title + " sent other bytes for " + peer.path);
                List<Double> cpu = cpu(rounds, peer);
                table.add(List.of(
                        peer.title,
                        reply.coding,
                        format("%,d", reply.bytes),
                        format("%.1f", (double) plain.length / reply.bytes),
                        format(
                                "%,.0f",
                                Spread.of(requireNonNull(rounds.get(peer)).stream()
                                                .mapToDouble(
                                                        round -> round.load().rate()))
                                        .median()),
                        format("%,.1f", Spread.of(cpu).median())));
                if (!peer.equals(ours)) {
                    run.report()
                            .ratio(
                                    chosen,
                                    run.mode(),
                                    "CPU a request",
                                    peer.title + " ÷ " + ours.title,
                                    Ratio.divide(cpu, cpu(rounds, ours)),
                                    peer.target,
                                    warm);
                }
            }
            run.report().print(chosen.title() + ", " + CONNECTIONS + " connections, " + run.mode(), table);
        }
    }

    /**
     * wrk reads these replies more slowly than a fast server sends them, so the server is often idle. What waking a halted
     * core costs varies widely, and so the cores are kept awake.
     */
    private Map<Peer, List<Round>> rounds(List<Peer> peers, List<RunningServer> servers, Case chosen, Run run)
            throws IOException, InterruptedException {
        String cores = run.machine().wrkCores(run.mode());
        try (AwakeCores awake = new AwakeCores(run.machine())) {
            // Not counted. Each server has just been started or moved to its core.
            for (Peer peer : peers) {
                round(peer, run.options().seconds, cores, run);
            }
            for (RunningServer server : servers) {
                run.profiler().start(server);
            }
            Map<Peer, List<Round>> rounds =
                    Rounds.of(peers, run, peer -> round(peer, run.options().seconds, cores, run));
            for (RunningServer server : servers) {
                run.profiler().stop(server, chosen, run.mode());
            }
            return rounds;
        }
    }

    /** The requests that wrk abandons count as done, or a server that finishes few would be charged for their CPU. */
    private static List<Double> cpu(Map<Peer, List<Round>> rounds, Peer peer) {
        return requireNonNull(rounds.get(peer)).stream()
                .map(round -> (double) round.cpu().toNanos()
                        / 1e3
                        / (double) (round.load().requests() + CONNECTIONS))
                .toList();
    }

    private boolean warm(Peer peer, Run run) throws IOException, InterruptedException {
        Plateau plateau = new Plateau(3);
        for (int second = 0; second < run.options().warmUpLimit && !plateau.reached(); second++) {
            long before = Proc.compilerMillis(peer.pid);
            double rate = round(peer, 1, run.machine().wrkCores(Mode.UNPINNED), run)
                    .load()
                    .rate();
            plateau.add(rate, Proc.compilerMillis(peer.pid) - before);
        }
        return plateau.reached();
    }

    private Round round(Peer peer, int seconds, String cores, Run run) throws IOException, InterruptedException {
        Duration before = cpuOf(peer);
        WrkResult result =
                run.wrk().run(peer.client.url(peer.path), "Accept-Encoding: " + accepted, CONNECTIONS, seconds, cores);
        run.report().check(result.badStatuses() + result.socketErrors() == 0, peer.title + " had errors under wrk");
        Round round = new Round(result, null, cpuOf(peer).minus(before));
        // The requests that wrk left behind must not run in the next server's round.
        fetch(peer, accepted);
        return round;
    }

    private static Duration cpuOf(Peer peer) {
        return ProcessHandle.of(peer.pid)
                .orElseThrow()
                .info()
                .totalCpuDuration()
                .orElseThrow();
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Fetched(String coding, int bytes, byte[] plain) {}

    private static Fetched fetch(Peer peer, String accepted) throws IOException {
        HttpURLConnection connection = peer.client.open(peer.path);
        connection.setRequestProperty("Accept-Encoding", accepted);
        try (InputStream in = connection.getInputStream()) {
            byte[] sent = in.readAllBytes();
            String name = requireNonNullElse(connection.getContentEncoding(), "identity");
            Coding coding = Coding.named(name);
            return new Fetched(
                    name,
                    sent.length,
                    coding == null
                            ? sent
                            : coding.decoder(new ByteArrayInputStream(sent)).readAllBytes());
        }
    }
}
