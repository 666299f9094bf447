package dev.fairing.cli;

import static java.util.Objects.requireNonNull;

import dev.fairing.reports.ToolException;
import dev.fairing.requests.Source;
import dev.fairing.requests.address.Url;
import dev.fairing.requests.client.Client;
import dev.fairing.requests.log.AccessLog;
import dev.fairing.requests.mix.MixFile;
import dev.fairing.requests.openapi.OpenApi;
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
            description = "An access log, in text or JSON lines, or a HAR file. It may be gzipped.")
    private @Nullable Path log;

    @Option(
            names = "--openapi",
            paramLabel = "FILE_OR_URL",
            description =
                    "An OpenAPI 3 or Swagger 2 document, whose examples are sent. A path that is no file is read from the server.")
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
            throw new ToolException("Give one of --mix, --log and --openapi.");
        }
        String document = openApi;
        if (document != null && isServed(document)) {
            return server -> OpenApi.read(
                    document.replaceFirst("\\?.*", ""),
                    document.startsWith("/")
                            ? server.read(server.url().targetOf(document))
                            : server.readAt(Url.parse(document)));
        }
        if (log != null) {
            AccessLog recorded = new AccessLog(log);
            return server -> recorded.without(server.headers());
        }
        Source source =
                mix != null ? MixFile.read(mix, System.getenv()) : OpenApi.read(Path.of(requireNonNull(document)));
        return server -> source;
    }
}
