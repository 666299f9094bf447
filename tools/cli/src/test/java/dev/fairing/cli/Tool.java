package dev.fairing.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** One command line, run in this JVM. */
record Tool(int status, String out, String err) {
    static Tool run(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine(new CompletableFuture<>())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.of(arguments).map(Object::toString).toArray(String[]::new));
        return new Tool(status, out.toString(), err.toString());
    }

    /** Twenty requests. */
    static Tool load(String url, Object... more) {
        return run(Stream.concat(
                        Stream.of("load", url, "--rate", 100, "--duration", "200ms", "--connections", 2),
                        Stream.of(more))
                .toArray());
    }
}
