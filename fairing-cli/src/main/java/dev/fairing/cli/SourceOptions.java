package dev.fairing.cli;

import static java.util.Objects.requireNonNull;

import dev.fairing.load.address.Url;
import dev.fairing.load.http.Client;
import dev.fairing.load.mix.AccessLog;
import dev.fairing.load.mix.MixFile;
import dev.fairing.load.mix.OpenApi;
import dev.fairing.load.mix.Source;
import dev.fairing.load.mix.TextFile;
import dev.fairing.load.run.LoadException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the requests come from, for every command that sends a mix. */
final class SourceOptions {
    @Option(
            names = "--mix",
            paramLabel = "FILE",
            description =
                    "A YAML or JSON list of requests, each with a path and optionally a method, headers and a body.")
    private @Nullable Path mix;

    @Option(
            names = "--log",
            paramLabel = "FILE",
            description = "An access log: common, combined, Dropwizard's or its JSON. It may be gzipped.")
    private @Nullable Path log;

    @Option(
            names = "--openapi",
            paramLabel = "FILE_OR_URL",
            description =
                    "An OpenAPI 3 document, whose examples are sent. A path that is no file is read from the server.")
    private @Nullable String openApi;

    @Option(names = "--writes", description = "Also send requests other than GET, HEAD and OPTIONS.")
    private boolean writes;

    boolean isGiven() {
        return mix != null || log != null || openApi != null;
    }

    boolean isMix() {
        return mix != null;
    }

    boolean writes() {
        return writes;
    }

    Stream<Path> files() {
        return Stream.of(mix, log, openApi == null || isServed(openApi) ? null : Path.of(openApi))
                .filter(Objects::nonNull);
    }

    /** A path is the server's if not even its folder is on this machine, or that folder is the root. */
    private static boolean isServed(String document) {
        if (document.matches("(?i)https?://.*")) {
            return true;
        }
        Path file = Path.of(document);
        Path folder = file.getParent();
        return document.startsWith("/")
                && !Files.exists(file)
                && (folder == null || folder.getNameCount() == 0 || !Files.exists(folder));
    }

    /** Reads files now, so that a mistake in one is known before any server is started or asked. */
    Function<Client, Source> open() {
        if (Stream.of(mix, log, openApi).filter(Objects::nonNull).count() != 1) {
            throw new LoadException("Give one of --mix, --log and --openapi.");
        }
        String document = openApi;
        if (document != null && isServed(document)) {
            return server -> OpenApi.read(
                    document.replaceFirst("\\?.*", ""),
                    document.startsWith("/")
                            ? server.read(server.url().targetOf(document))
                            : server.readAt(Url.parse(document)));
        }
        Source source = mix != null
                ? MixFile.read(mix, System.getenv())
                : log != null
                        ? new AccessLog(log)
                        : OpenApi.read(requireNonNull(document), TextFile.read(Path.of(document), OpenApi.MAX_BYTES));
        return server -> source;
    }
}
