package dev.fairing.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** Holds many connections that have each made one request, beside live traffic, and weighs what they cost the server. */
record IdleCrowd(Call firstCall, int connections) implements Work {
    private static final double MOST_KILOBYTES = 10;

    @Override
    public void measure(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException {
        Table table = new Table(
                1,
                List.of(
                        "Server",
                        "Heap KB a connection",
                        "Resident KB a connection",
                        "Requests/s before",
                        "Requests/s beside them"));
        for (RunningServer server : servers) {
            traffic(server, run, 20);
            double before = traffic(server, run, 3);
            Memory empty = Memory.of(server);
            List<Socket> crowd = new ArrayList<>();
            try {
                while (crowd.size() < connections) {
                    crowd.add(connect(server));
                }
                double beside = traffic(server, run, 3);
                Memory full = Memory.of(server);
                for (Socket socket : crowd) {
                    greet(server, socket);
                }
                double heap = (full.liveHeap() - empty.liveHeap()) * 1024 / connections;
                double resident = (full.resident() - empty.resident()) * 1024 / connections;
                table.add(List.of(
                        server.server().title(),
                        Report.format("%.1f", heap),
                        Report.format("%.1f", resident),
                        Report.format("%,.0f", before),
                        Report.format("%,.0f", beside)));
                run.report()
                        .check(
                                Math.max(heap, resident) < MOST_KILOBYTES,
                                server.server().title() + " holds more than " + MOST_KILOBYTES
                                        + " KB for an idle connection");
            } finally {
                for (Socket socket : crowd) {
                    socket.close();
                }
            }
            server.settle(firstCall);
        }
        run.report().print(chosen.title() + ", " + run.mode(), table);
    }

    private double traffic(RunningServer server, Run run, int seconds) throws IOException, InterruptedException {
        return run.wrk()
                .start(server, firstCall, 64, 0, seconds, run.machine().wrkCores(Mode.UNPINNED))
                .await()
                .rate();
    }

    private Socket connect(RunningServer server) throws IOException {
        Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), server.client().port());
        greet(server, socket);
        return socket;
    }

    /** Also shows that the server has not closed the connection. */
    private void greet(RunningServer server, Socket socket) throws IOException {
        socket.getOutputStream()
                .write(("GET " + firstCall.target() + " HTTP/1.1\r\nHost: bench\r\n\r\n").getBytes(UTF_8));
        byte[] bytes = new byte[1024];
        String reply = new String(bytes, 0, Math.max(0, socket.getInputStream().read(bytes)), UTF_8);
        String body = reply.substring(Math.max(0, reply.indexOf('{')));
        server.ledger()
                .answered(
                        firstCall.path(),
                        firstCall.idOf(
                                new Call.Reply(reply.startsWith("HTTP/1.1 200") ? 200 : 0, "application/json", body),
                                server.server().title()));
    }
}
