package dev.fairing.bench.harness;

import dev.fairing.bench.resources.Payload;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Sends or fetches one huge body, and compares its length and checksum. */
record Transfer(boolean upload, long bytes) implements Work {
    private static final String PATH = "/transfer";

    record Measured(Server server, Duration elapsed, Duration cpu, double residentMegabytes) {}

    @Override
    public Call firstCall() {
        return Call.get("/sleep?millis=0", "\"millis\":0");
    }

    @Override
    public void measure(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException {
        String expected = Payload.fingerprint(bytes);
        List<Measured> results = new ArrayList<>();
        for (RunningServer server : servers) {
            server.moveTo(run.machine().serverCores(run.mode()));
            run.profiler().start(server);
            Duration cpuBefore = server.cpu();
            long start = System.nanoTime();
            String received = transfer(server);
            Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
            if (!received.equals(expected)) {
                throw server.failure("failed the " + chosen.name() + ": expected " + expected + " but got " + received);
            }
            server.ledger().uncounted(PATH);
            results.add(
                    new Measured(server.server(), elapsed, server.cpu().minus(cpuBefore), server.residentMegabytes()));
            run.profiler().stop(server, chosen.name(), run.mode());
        }
        run.report().transfer(chosen, this, run.mode(), results);
    }

    private String transfer(RunningServer server) throws IOException {
        try {
            return upload ? send(server.client()) : fetch(server.client());
        } catch (IOException e) {
            throw server.failure("broke off the transfer (" + e + ")");
        }
    }

    private String send(Client client) throws IOException {
        HttpURLConnection connection = client.open(PATH);
        try (OutputStream out = Client.post(connection, "application/octet-stream", bytes)) {
            Payload.write(bytes, out);
        }
        Call.Reply reply = Client.reply(connection);
        return reply.status() == 200 ? reply.body() : reply.toString();
    }

    private String fetch(Client client) throws IOException {
        HttpURLConnection connection = client.open(PATH + "?bytes=" + bytes);
        if (connection.getResponseCode() != 200) {
            return Client.reply(connection).toString();
        }
        try (InputStream in = connection.getInputStream()) {
            return Payload.fingerprint(in);
        }
    }
}
