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
import java.util.LinkedHashMap;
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
    private static final int QUIET_ROUNDS = 3;
    /** What the compiler may use for each second of load in a quiet round. */
    private static final long QUIET_MILLIS = 20;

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
        for (RunningServer server : servers) {
            run.profiler().start(server);
        }
        String cores = run.machine().wrkCores(run.mode());
        if (peers.size() > 1 || !withNginx) {
            report(
                    chosen,
                    "",
                    Rounds.of(peers, run, peer -> round(peer, run.options().seconds, cores, run)),
                    plain,
                    warm,
                    run);
        }
        if (withNginx) {
            try (Nginx nginx = Nginx.serving(plain, run)) {
                Peer peer = new Peer(
                        "nginx with `gzip_static`",
                        nginx.pid(),
                        nginx.client(),
                        Nginx.PATH,
                        new Ratio.Target(0.9, OptionalDouble.of(1.1)));
                report(chosen, ", beside nginx", closeRounds(List.of(peer, ours), cores, run), plain, warm, run);
            }
        }
        for (RunningServer server : servers) {
            run.profiler().stop(server, chosen.name(), run.mode());
        }
    }

    /** For two servers that differ by less than the machine's speed does between ordinary turns. */
    private Map<Peer, List<Round>> closeRounds(List<Peer> two, String cores, Run run)
            throws IOException, InterruptedException {
        Map<Peer, List<Round>> rounds = new LinkedHashMap<>();
        // wrk reads these replies more slowly than they can be sent, so the server's core is often idle.
        try (AwakeCores awake = new AwakeCores(run.machine())) {
            // On one core the JVM meets new cases and compiles again, which would double the cost of the first rounds.
            for (int quiet = 0, spent = 0; quiet < QUIET_ROUNDS; spent += 2 * run.options().seconds) {
                if (spent >= run.options().warmUpLimit) {
                    run.report()
                            .check(
                                    run.options().warmUpLimit == 0,
                                    "Fairing's compiler did not come to rest beside nginx");
                    break;
                }
                long before = Proc.compilerMillis(two.get(1).pid);
                closeRound(two, cores, run);
                quiet = Proc.compilerMillis(two.get(1).pid) - before <= QUIET_MILLIS * run.options().seconds
                        ? quiet + 1
                        : 0;
            }
            for (int round = 0; round < run.options().rounds; round++) {
                closeRound(two, cores, run)
                        .forEach((peer, result) -> rounds.computeIfAbsent(peer, unused -> new ArrayList<>())
                                .add(result));
            }
        }
        return rounds;
    }

    private Map<Peer, Round> closeRound(List<Peer> two, String cores, Run run)
            throws IOException, InterruptedException {
        List<Duration> before = two.stream().map(LargeReplies::cpuOf).toList();
        List<WrkResult> results = run.wrk()
                .alternate(
                        two.stream().map(peer -> peer.client.url(peer.path)).toList(),
                        "Accept-Encoding: " + accepted,
                        CONNECTIONS,
                        run.options().seconds,
                        cores);
        Map<Peer, Round> round = new LinkedHashMap<>();
        for (int i = 0; i < two.size(); i++) {
            round.put(two.get(i), checked(two.get(i), results.get(i), before.get(i), run));
        }
        return round;
    }

    /** The last of the servers is Fairing. */
    private void report(Case chosen, String suffix, Map<Peer, List<Round>> rounds, byte[] plain, boolean warm, Run run)
            throws IOException {
        Peer ours = List.copyOf(rounds.keySet()).get(rounds.size() - 1);
        Table table = new Table(
                2, List.of("Server", "Coding", "Bytes", "Compression ratio", "Requests/s", "CPU µs a request"));
        for (Peer peer : rounds.keySet()) {
            Fetched reply = fetch(peer, accepted);
            run.report().check(Arrays.equals(reply.plain, plain), peer.title + " sent other bytes for " + peer.path);
            List<Double> cpu = cpu(rounds, peer);
            double rate = Spread.of(requireNonNull(rounds.get(peer)).stream()
                            .mapToDouble(round -> round.load().rate()))
                    .median();
            table.add(List.of(
                    peer.title,
                    reply.coding,
                    format("%,d", reply.bytes),
                    format("%.1f", (double) plain.length / reply.bytes),
                    format("%,.0f", rate),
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
        run.report().print(chosen.title() + suffix + ", " + CONNECTIONS + " connections, " + run.mode(), table);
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
        return checked(peer, result, before, run);
    }

    private Round checked(Peer peer, WrkResult result, Duration before, Run run) throws IOException {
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
