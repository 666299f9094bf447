package dev.fairing.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fairing.load.generator.Protocol;
import dev.fairing.load.http.HttpProtocol;
import dev.fairing.load.tokens.TokenProtocol;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Mix;
import dev.fairing.requests.Request;
import dev.fairing.requests.Secrets;
import dev.fairing.requests.Source;
import dev.fairing.requests.address.Url;
import dev.fairing.requests.client.Client;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What to send, and how. The short options are curl's. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RequestOptions {
    private static final int DEFAULT_STREAMS = 16;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = {"-X", "--request"},
            paramLabel = "METHOD",
            description = "The method. Default: GET, or POST with -d. For tokens: reduce, query or release.")
    private @Nullable String method;

    @Mixin
    private HeaderOptions headers;

    @Option(
            names = {"-d", "--data"},
            paramLabel = "BODY",
            description = "The body, or @FILE, or @- for standard input. Several are joined by '&'.")
    private List<String> data = new ArrayList<>();

    @Mixin
    private SourceOptions source;

    @Option(names = "--http2", description = "Speak HTTP/2: by ALPN for https, by prior knowledge for http.")
    private boolean http2;

    @Option(
            names = "--streams",
            paramLabel = "N",
            description = "Requests at once on each HTTP/2 or token connection. Default: " + DEFAULT_STREAMS + ".")
    private @Nullable Integer streams;

    @Mixin
    private TrustOptions trust;

    @Option(names = "--no-ids", description = "Send token requests without ids.")
    private boolean noIds;

    @Option(names = "--secret-file", paramLabel = "FILE", description = "A file that holds the token server's secret.")
    private @Nullable Path secretFile;

    /** The files that the options name. */
    List<Path> files() {
        Stream<Path> bodies =
                data.stream().filter(part -> part.startsWith("@")).map(part -> Path.of(part.substring(1)));
        return Stream.of(bodies, source.files(), headers.files(), trust.files(), Stream.ofNullable(secretFile))
                .flatMap(files -> files)
                .toList();
    }

    /**
     * Checks the options now. What needs the server, such as a login, waits until the result is asked for.
     *
     * @param notes hears what the user should know of the requests
     */
    Supplier<Protocol> protocol(Url url, double timeoutSeconds, Consumer<String> notes) {
        int atOnce = requireNonNullElse(streams, DEFAULT_STREAMS);
        PaceOptions.requireWithin("--streams", atOnce, 1, 1_000, "");
        if (!url.isTokens()) {
            return http(url, atOnce, timeoutSeconds, notes);
        }
        Protocol tokens = tokens(url, atOnce);
        return () -> tokens;
    }

    private Protocol tokens(Url url, int atOnce) {
        if (http2 || source.isGiven() || headers.isGiven() || !data.isEmpty()) {
            throw new ToolException(
                    "-H, -d, --mix, --log, --openapi, --http2 and --no-compression do not go with a token server.");
        }
        return new TokenProtocol(
                url,
                trust.trust(),
                new TokenProtocol.Options(
                        requireNonNullElse(method, "reduce"),
                        atOnce,
                        !noIds,
                        secretFile == null ? "" : TextFiles.secret(secretFile)));
    }

    private Supplier<Protocol> http(Url url, int atOnce, double timeoutSeconds, Consumer<String> notes) {
        if (streams != null && !http2) {
            throw new ToolException("--streams needs --http2.");
        }
        if (noIds || secretFile != null) {
            throw new ToolException("--no-ids and --secret-file need a URL that starts with tokens://.");
        }
        if (source.isGiven() && (method != null || !data.isEmpty())) {
            throw new ToolException(
                    "-X and -d do not go with --mix, --log or --openapi, whose requests have their own method and body.");
        }
        Client client =
                new Client(url, new Client.Settings(trust.trust(), headers.read(new Secrets()), timeoutSeconds));
        Function<Client, Source> requests = source.isGiven() ? source.open() : single(url);
        return () -> {
            try (client) {
                // A mix file and -X say exactly what to send. A log or a document also has writes that nobody chose.
                boolean writes = source.writes() || source.isMix() || !source.isGiven();
                Mix mix = requests.apply(client).toMix(entry -> writes || !entry.writes());
                mix.leftovers().lines().forEach(notes);
                if (mix.entries().isEmpty()) {
                    throw new ToolException("There is no request to send."
                            + (writes ? "" : " Without --writes, only GET, HEAD and OPTIONS count."));
                }
                client.use(mix.values());
                return Usage.check(command, () -> new HttpProtocol(client, mix, http2 ? atOnce : 0));
            }
        };
    }

    private Function<Client, Source> single(Url url) {
        Mix one = Mix.of(new Request(
                requireNonNullElse(method, data.isEmpty() ? "GET" : "POST"), url.target(), List.of(), body()));
        return server -> one;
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
            throw new ToolException("Cannot read standard input", e);
        }
    }
}
