package dev.fairing.content;

import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Compresses replies as they are written, and inflates compressed request bodies. Register it as any feature, standalone
 * or in Dropwizard:
 *
 * <pre>{@code
 * builder.register(new Compression().minSize(4096));
 * }</pre>
 *
 * <p>It offers gzip, and Brotli and zstd if brotli4j and zstd-jni are on the class path.
 */
public final class Compression implements Feature {
    private int minSize = 1024;
    private long maxInflatedBody = 64L << 20;
    private List<String> mediaTypes = List.of(
            "text/*",
            "*+json",
            "*+xml",
            "application/json",
            "application/x-ndjson",
            "application/xml",
            "application/javascript",
            "application/yaml",
            "application/wasm");

    /** Starts from the defaults. */
    public Compression() {}

    /** The fewest bytes that are worth compressing; 1,024 by default, and at most 1 MiB. */
    public Compression minSize(int bytes) {
        if (bytes < 1 || bytes > 1 << 20) {
            throw new IllegalArgumentException("minSize is " + bytes + ". It must be from 1 to 1048576");
        }
        minSize = bytes;
        return this;
    }

    /** The types to compress, each as {@code text/html}, {@code text/*} or {@code *+json}. Event streams never are. */
    public Compression mediaTypes(String... types) {
        for (String type : types) {
            if (!type.strip().matches("[\\w.+-]+/([\\w.+-]+|\\*)|\\*\\+[\\w.-]+")) {
                throw new IllegalArgumentException(
                        "mediaTypes has '" + type + "'. Write it as text/html, text/* or *+json");
            }
        }
        mediaTypes = Stream.of(types)
                .map(type -> type.strip().toLowerCase(Locale.ROOT))
                .toList();
        return this;
    }

    /** What a request body may inflate to before it gets 413; 64 MiB by default. */
    public Compression maxInflatedBody(long bytes) {
        if (bytes < 1) {
            throw new IllegalArgumentException("maxInflatedBody is " + bytes + ". It must be at least 1");
        }
        maxInflatedBody = bytes;
        return this;
    }

    @Override
    public boolean configure(FeatureContext context) {
        ReplyRules rules = new ReplyRules(minSize, mediaTypes);
        context.register(new RequestDecoding(maxInflatedBody), 1);
        // Response filters run from the highest number down: the stream is nearest the wire, and the headers come last.
        context.register(new CompressingStream.Installer(rules), Integer.MAX_VALUE);
        context.register(rules, 1);
        return true;
    }
}
