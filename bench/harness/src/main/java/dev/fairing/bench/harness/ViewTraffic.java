package dev.fairing.bench.harness;

import static dev.fairing.bench.harness.Report.format;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.bench.resources.Documents;
import dev.fairing.content.coding.Coding;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** 600 large replies a second through the load tool: plain, gzipped for each reply, and as views that are being updated. */
@SuppressWarnings("FutureReturnValueIgnored")
record ViewTraffic(Call firstCall) implements Work {
    private static final String MIX =
            "[{path: '400', weight: 47.5}, {path: '600', weight: 47.5}, {path: '1700', weight: 5}]";
    private static final double MOST_P99_MILLIS = 20;
    private static final double MOST_MEGABYTES = 62;

    @Override
    public void measure(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException {
        LoadTool.build();
        RunningServer server = servers.get(0);
        Table sizes = new Table(0, List.of("View, bytes", "÷ gzip", "÷ Brotli", "÷ zstd"));
        for (int size : Documents.SIZES) {
            byte[] json = Documents.of(size, 0);
            Stream<String> ratios = Stream.of(Coding.GZIP, Coding.BROTLI, Coding.ZSTD)
                    .map(coding -> format(
                            "%.1f", (double) json.length / coding.encode(json, Coding.Effort.EACH_UPDATE).length));
            sizes.add(
                    Stream.concat(Stream.of(format("%,d", json.length)), ratios).toList());
        }
        run.report().print("The views and their compression ratios", sizes);

        Table table = new Table(
                2,
                List.of(
                        "Replies",
                        "The tool's verdict",
                        "Achieved requests/s",
                        "p50 ms",
                        "p99 ms",
                        "MB/s on the wire"));
        Measurement views;
        ScheduledExecutorService updater = Executors.newSingleThreadScheduledExecutor();
        try {
            List<byte[]> versions = IntStream.range(0, 4)
                    .mapToObj(i -> Documents.of(i % 2 == 0 ? 400 : 600, i))
                    .toList();
            AtomicInteger updates = new AtomicInteger();
            Future<?> updating = updater.scheduleAtFixedRate(
                    () -> put(
                            server,
                            updates.get() % 2 == 0 ? "400" : "600",
                            versions.get(updates.getAndIncrement() % 4)),
                    0,
                    500,
                    MILLISECONDS);
            run.wrk()
                    .run(
                            server.client().url("/views/46"),
                            "Accept-Encoding: gzip",
                            8,
                            20,
                            run.machine().wrkCores(Mode.UNPINNED));
            run.wrk()
                    .run(
                            server.client().url("/documents/46"),
                            "Accept-Encoding: gzip",
                            2,
                            10,
                            run.machine().wrkCores(Mode.UNPINNED));
            server.moveTo(run.machine().serverCores(run.mode()));
            try (AwakeCores awake = new AwakeCores(run.machine())) {
                views = load(
                        "Views, two updates a second",
                        "/views",
                        "gzip",
                        10,
                        30,
                        Verdict.Kind.NOTHING_SATURATED,
                        server,
                        table,
                        run);
            }
            run.report().check(!updating.isDone(), "An update of a view failed");
        } finally {
            updater.shutdown();
        }
        run.report().check(updater.awaitTermination(1, TimeUnit.MINUTES), "An update of a view hangs");
        // Later cases expect the documents that the server started with.
        Stream.of(400, 600).forEach(size -> put(server, size.toString(), Documents.of(size, 0)));
        load("Plain", "/views", "identity", 2, 5, Verdict.Kind.NETWORK, server, table, run);
        load("gzip for each reply", "/documents", "gzip", 8, 5, Verdict.Kind.SERVER_CPU, server, table, run);
        run.report().print(chosen.title() + ", " + run.mode(), table);
        run.report()
                .check(
                        views.failed() == 0 && views.latencyMillis().p99() < MOST_P99_MILLIS,
                        "Views failed, or their p99 is 20 ms or more");
        run.report().check(megabytes(views) < MOST_MEGABYTES, "Views took 62 MB/s or more");
    }

    private static void put(RunningServer server, String key, byte[] json) {
        try {
            HttpURLConnection connection = new Client(server.adminPort()).open("/views/" + key);
            connection.setRequestMethod("PUT");
            try (OutputStream out = Client.post(connection, "application/json", json.length)) {
                out.write(json);
            }
            if (Client.reply(connection).status() != 204) {
                throw new IOException("An update was refused");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Measurement load(
            String title,
            String path,
            String coding,
            int warmUp,
            int seconds,
            Verdict.Kind expected,
            RunningServer server,
            Table table,
            Run run)
            throws IOException, InterruptedException {
        Path mix = Files.writeString(run.scratch().resolve("mix.yml"), MIX);
        String options =
                "--mix %s -H Accept-Encoding:%s --rate 600 --warmup %ss --duration %ss --timeout 3s --tolerance 100%% --link 500mbit --admin %s --pid %s"
                        .formatted(mix, coding, warmUp, seconds, server.adminPort(), server.pid());
        dev.fairing.load.run.Run result =
                LoadTool.start(server, path, run, options).result();
        Measurement measured = result.measurement();
        run.report()
                .check(
                        result.verdict().kind() == expected,
                        title + ": " + result.verdict().sentence() + " "
                                + result.verdict().evidence());
        table.add(List.of(
                title,
                result.verdict().sentence(),
                format("%,.0f", measured.achievedRate()),
                format("%,.2f", measured.latencyMillis().p50()),
                format("%,.2f", measured.latencyMillis().p99()),
                format("%.0f", megabytes(measured))));
        return measured;
    }

    private static double megabytes(Measurement measured) {
        return measured.perSecond((double) measured.bytesReceived()) / 1e6;
    }
}
