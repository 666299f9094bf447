package dev.fairing.bench.harness;

import static dev.fairing.bench.harness.Report.format;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.bench.resources.Documents;
import dev.fairing.testkit.Kafka;
import dev.fairing.views.ViewPublisher;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The time from calling the publisher with a 600 kB view until a server that follows Kafka has it. Nothing is pinned. */
record Publishing(Call firstCall) implements Work {
    private static final int WARM_UP = 50;
    private static final int MEASURED = 200;
    private static final double MOST_P99_MILLIS = 250;

    @Override
    public boolean startsItsServers() {
        return true;
    }

    @Override
    public void measure(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException {
        double[] millis = new double[WARM_UP + MEASURED];
        try (Kafka kafka = new Kafka(Files.createTempDirectory(run.scratch(), "broker"));
                ViewPublisher publisher = new ViewPublisher(kafka.address(), "fairing-views", Map.of())) {
            RunningServer server = run.launcher()
                    .start(
                            chosen.servers().get(0).variant("on Kafka", "-Dbench.kafka=" + kafka.address()),
                            firstCall,
                            run);
            for (int revision = 0; revision < millis.length; revision++) {
                byte[] json = Documents.of(600, revision);
                long start = System.nanoTime();
                publisher.publish("page", json);
                while (!startOfView(server).startsWith("{\"revision\":" + revision + ",")) {
                    if (System.nanoTime() - start > SECONDS.toNanos(60)) {
                        throw server.failure("did not show a published view");
                    }
                    Thread.sleep(3);
                }
                millis[revision] = (double) (System.nanoTime() - start) / 1e6;
            }
            server.stop();
        }
        double[] sorted = Arrays.stream(millis).skip(WARM_UP).sorted().toArray();
        double p99 = sorted[MEASURED * 99 / 100 - 1];
        Table table = new Table(0, List.of("Views", "p50 ms", "p99 ms", "Longest ms"));
        table.add(List.of(
                Integer.toString(MEASURED),
                format("%.0f", sorted[MEASURED / 2 - 1]),
                format("%.0f", p99),
                format("%.0f", sorted[MEASURED - 1])));
        run.report().print(chosen.title(), table);
        run.report().check(p99 < MOST_P99_MILLIS, "Published views took 250 ms or more to show, at p99");
    }

    private static String startOfView(RunningServer server) throws IOException {
        HttpURLConnection connection = server.client().open("/views/page");
        connection.setRequestProperty("Range", "bytes=0-30");
        return Client.reply(connection).body();
    }
}
