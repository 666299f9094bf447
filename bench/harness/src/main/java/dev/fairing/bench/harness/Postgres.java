package dev.fairing.bench.harness;

import static java.util.Objects.requireNonNull;

import dev.fairing.bench.resources.Setup;
import dev.fairing.testkit.Ports;
import dev.fairing.testkit.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A PostgreSQL server on loopback, with default settings, no passwords and an empty database. */
final class Postgres implements AutoCloseable {
    private static final String NOBODY = "65534";

    private final int port = Ports.free();
    private final Process process;

    Postgres(Path scratch, String cores) throws IOException, InterruptedException {
        Path programs = requireNonNull(Repository.program("postgres").getParent());
        Path home = Files.createTempDirectory(scratch, "postgres");
        List<String> start = List.of("taskset", "-c", cores);
        if (System.getProperty("user.name").equals("root")) {
            // PostgreSQL refuses to run as root. A change of user clears the signal that ends it with the harness.
            Children.run(List.of("chmod", "o+x", scratch.toString()), 1);
            Children.run(List.of("chown", NOBODY, home.toString()), 1);
            start = plus(
                    start,
                    "setpriv",
                    "--reuid=" + NOBODY,
                    "--regid=" + NOBODY,
                    "--clear-groups",
                    "--pdeathsig",
                    "KILL");
        }
        Children.run(
                plus(
                        start,
                        programs + "/initdb",
                        "-D",
                        home + "/data",
                        "-U",
                        "bench",
                        "-A",
                        "trust",
                        "-E",
                        "UTF8",
                        "--no-sync"),
                1);
        Path output = home.resolve("output");
        process = Children.command(plus(
                        start,
                        programs + "/postgres",
                        "-D",
                        home + "/data",
                        "-h",
                        Setup.HOST,
                        "-p",
                        Integer.toString(port),
                        "-k",
                        "",
                        "-N",
                        "600"))
                .directory(home.toFile())
                .redirectOutput(output.toFile())
                .start();
        // It waits for no more than one attempt to connect, so it is repeated.
        Children.run(
                List.of(
                        "sh",
                        "-c",
                        "sleep 0.1; \"$0\" -h $1 -p $2",
                        programs + "/pg_isready",
                        Setup.HOST,
                        Integer.toString(port)),
                300);
    }

    private static List<String> plus(List<String> first, String... more) {
        return Stream.concat(first.stream(), Stream.of(more)).toList();
    }

    String url() {
        return "jdbc:postgresql://" + Setup.HOST + ":" + port + "/postgres?user=bench";
    }

    @Override
    public void close() {
        process.destroy();
        var unused = process.onExit()
                .completeOnTimeout(process, 10, TimeUnit.SECONDS)
                .join();
    }
}
