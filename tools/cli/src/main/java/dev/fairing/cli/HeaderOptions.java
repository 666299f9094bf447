package dev.fairing.cli;

import dev.fairing.reports.ToolException;
import dev.fairing.requests.Request;
import dev.fairing.requests.Secrets;
import dev.fairing.requests.files.TextFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The headers that every request gets. */
final class HeaderOptions {
    private static final int MAX_FILE_BYTES = 1 << 20;

    @Option(
            names = {"-H", "--header"},
            paramLabel = "LINE",
            description = "A header, as 'Name: value', or @FILE with one on each line. 'Name:' removes a default one.")
    private List<String> given = new ArrayList<>();

    @Option(
            names = "--no-compression",
            description = "Ask for uncompressed replies. Default: gzip, deflate, br or zstd, as a browser does.")
    private boolean noCompression;

    boolean isGiven() {
        return noCompression || !given.isEmpty();
    }

    Stream<Path> files() {
        return given.stream().filter(HeaderOptions::isFile).map(each -> Path.of(each.substring(1)));
    }

    private static boolean isFile(String argument) {
        return argument.startsWith("@");
    }

    /** @param secrets gets the values that are secrets. A header in a file is one, since that is why people use a file */
    List<Map.Entry<String, String>> read(Secrets secrets) {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        for (String argument : given) {
            headers.addAll(
                    isFile(argument)
                            ? fromFile(Path.of(argument.substring(1)), secrets)
                            : List.of(Request.header(argument)));
        }
        secrets.addFrom(headers);
        if (noCompression
                && headers.stream().noneMatch(header -> header.getKey().equalsIgnoreCase("Accept-Encoding"))) {
            headers.add(0, Map.entry("Accept-Encoding", "identity"));
        }
        return headers;
    }

    private static List<Map.Entry<String, String>> fromFile(Path file, Secrets secrets) {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        int number = 0;
        for (String line :
                TextFile.read(file, MAX_FILE_BYTES).lines().map(String::strip).toList()) {
            number++;
            if (line.indexOf(':') > 0 && !line.startsWith("#")) {
                headers.add(Request.header(line));
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                throw new ToolException(
                        file + ", line " + number + ": It has no name and colon. Write it as 'Name: value'.");
            }
        }
        headers.stream()
                .filter(header -> !header.getKey().matches("(?i)accept.*|content-.*|host|origin|user-agent"))
                .forEach(header -> secrets.add(header.getValue()));
        return headers;
    }
}
