package dev.fairing.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fairing.load.address.Endpoint;
import dev.fairing.load.address.Url;
import dev.fairing.load.generator.Protocol;
import dev.fairing.load.http.HttpProtocol;
import dev.fairing.load.http.MixFile;
import dev.fairing.load.http.Request;
import dev.fairing.load.run.LoadException;
import dev.fairing.load.tokens.TokenProtocol;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What to send, and how. The short options are curl's. */
final class RequestOptions {
    private static final int DEFAULT_STREAMS = 16;

    @Option(
            names = {"-X", "--request"},
            paramLabel = "METHOD",
            description = "The method. Default: GET, or POST with -d. For tokens: reduce, query or release.")
    private @Nullable String method;

    @Option(
            names = {"-H", "--header"},
            paramLabel = "LINE",
            description = "A header, as 'Name: value'. 'Name:' removes a default one.")
    private List<String> headers = new ArrayList<>();

    @Option(
            names = {"-d", "--data"},
            paramLabel = "BODY",
            description = "The body, or @FILE, or @- for standard input. Several are joined by '&'.")
    private List<String> data = new ArrayList<>();

    @Option(
            names = "--mix",
            paramLabel = "FILE",
            description =
                    "A YAML list of requests, each with a path and optionally method, weight, headers, and body or bodyFile.")
    private @Nullable Path mix;

    @Option(
            names = "--no-compression",
            description = "Ask for uncompressed replies. Default: gzip, deflate, br or zstd, as a browser does.")
    private boolean noCompression;

    @Option(names = "--http2", description = "Speak HTTP/2: by ALPN for https, by prior knowledge for http.")
    private boolean http2;

    @Option(
            names = "--streams",
            paramLabel = "N",
            description = "Requests at once on each HTTP/2 or token connection. Default: " + DEFAULT_STREAMS + ".")
    private @Nullable Integer streams;

    @Option(names = "--cacert", paramLabel = "FILE", description = "A PEM file of the certificates to trust.")
    private @Nullable Path authorities;

    @Option(
            names = {"-k", "--insecure"},
            description = "Accept any certificate.")
    private boolean insecure;

    @Option(names = "--no-ids", description = "Send token requests without ids.")
    private boolean noIds;

    @Option(names = "--secret-file", paramLabel = "FILE", description = "A file that holds the token server's secret.")
    private @Nullable Path secretFile;

    /** The files that the options name. */
    List<Path> files() {
        Stream<Path> bodies =
                data.stream().filter(part -> part.startsWith("@")).map(part -> Path.of(part.substring(1)));
        return Stream.concat(bodies, Stream.of(mix, authorities, secretFile).filter(Objects::nonNull))
                .toList();
    }

    Protocol protocol(Url url) {
        int atOnce = requireNonNullElse(streams, DEFAULT_STREAMS);
        PaceOptions.requireWithin("--streams", atOnce, 1, 1_000, "");
        return url.isTokens() ? tokens(url, atOnce) : http(url, atOnce);
    }

    private Protocol tokens(Url url, int atOnce) {
        if (http2 || noCompression || mix != null || !headers.isEmpty() || !data.isEmpty()) {
            throw new LoadException("-H, -d, --mix, --http2 and --no-compression do not go with a token server.");
        }
        return new TokenProtocol(
                url,
                new Endpoint.Trust(insecure, authorities),
                new TokenProtocol.Options(
                        requireNonNullElse(method, "reduce"),
                        atOnce,
                        !noIds,
                        secretFile == null ? "" : TextFiles.secret(secretFile)));
    }

    private Protocol http(Url url, int atOnce) {
        if (streams != null && !http2) {
            throw new LoadException("--streams needs --http2.");
        }
        if (noIds || secretFile != null) {
            throw new LoadException("--no-ids and --secret-file need a URL that starts with tokens://.");
        }
        List<Map.Entry<String, String>> common =
                headers.stream().map(Request::header).toList();
        List<Map.Entry<String, String>> coding =
                noCompression ? List.of(Map.entry("Accept-Encoding", "identity")) : List.of();
        return new HttpProtocol(
                url,
                requests(url).stream()
                        .map(request -> request.withDefaults(common).withDefaults(coding))
                        .toList(),
                new HttpProtocol.Options(http2 ? atOnce : 0, new Endpoint.Trust(insecure, authorities)));
    }

    private List<Request> requests(Url url) {
        if (mix == null) {
            return List.of(new Request(
                    requireNonNullElse(method, data.isEmpty() ? "GET" : "POST"), url.target(), List.of(), body(), 1));
        }
        if (method != null || !data.isEmpty()) {
            throw new LoadException(
                    "-X and -d do not go with --mix. Give each request of the file its method and body.");
        }
        return MixFile.read(mix, url);
    }

    private byte[] body() {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (String part : data) {
            if (body.size() > 0) {
                body.write('&');
            }
            body.writeBytes(bytesOf(part));
        }
        return body.toByteArray();
    }

    private static byte[] bytesOf(String part) {
        try {
            return part.equals("@-")
                    ? Request.bodyFrom(System.in, "Standard input")
                    : part.startsWith("@") ? Request.bodyFrom(Path.of(part.substring(1))) : part.getBytes(UTF_8);
        } catch (IOException e) {
            throw new LoadException("Cannot read standard input", e);
        }
    }
}
