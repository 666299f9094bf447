package dev.fairing.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A child JVM on the tests' class path. */
record Jvm(Process process, Path out, Path err) implements AutoCloseable {
    static Jvm start(Path folder, List<String> options, Class<?> main, List<String> arguments) throws IOException {
        return start(folder, options, System.getProperty("java.class.path"), main, arguments);
    }

    static Jvm start(Path folder, List<String> options, String classPath, Class<?> main, List<String> arguments)
            throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(options);
        command.addAll(List.of("-cp", classPath, main.getName()));
        command.addAll(arguments);
        Path out = Files.createTempFile(folder, "out", "");
        Path err = Files.createTempFile(folder, "err", "");
        return new Jvm(
                new ProcessBuilder(command)
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile())
                        .start(),
                out,
                err);
    }

    /** The tool, with the options that bin/fairing gives it. */
    static Jvm load(Path folder, String arguments) throws IOException {
        return start(
                folder,
                List.of("@src/package/bin/load.options", "-Dfairing.terminal=true"),
                Main.class,
                List.of(("load " + arguments).split(" +", -1)));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
