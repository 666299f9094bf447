package dev.fairing.core.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.ws.rs.NotSupportedException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What matching needs of a {@link MediaType} beyond its own methods. */
public final class MediaTypes {
    private static final HeaderCache<MediaType> CONTENT_TYPES =
            new HeaderCache<>(HttpHeaders.CONTENT_TYPE, MediaType::valueOf);
    private static final Pattern DECIMAL = Pattern.compile("\\d+\\.?\\d*|\\.\\d+");

    private MediaTypes() {}

    /**
     * Reads the Content-Type of a request.
     *
     * @throws BadRequestException if the Content-Type header is malformed
     */
    public static @Nullable MediaType ofRequest(@Nullable String contentType) {
        return contentType == null || contentType.isEmpty() ? null : CONTENT_TYPES.get(contentType);
    }

    /** The types of a {@code @Consumes} or {@code @Produces}, each of whose strings may be a list. */
    public static List<MediaType> ofAnnotation(String[] values) {
        return Arrays.stream(values)
                .flatMap(value -> HeaderLists.split(value).stream())
                .map(MediaType::valueOf)
                .toList();
    }

    /** 2 for a concrete type, 1 for one like {@code text/*}, 0 for anything. */
    public static int specificity(MediaType type) {
        return type.isWildcardType() ? 0 : type.isWildcardSubtype() ? 1 : 2;
    }

    public static boolean isConcrete(MediaType type) {
        return specificity(type) == 2;
    }

    /**
     * The charset of a request body, which is UTF-8 unless it says otherwise.
     *
     * @throws NotSupportedException if the JVM has no such charset
     */
    public static Charset requestCharset(@Nullable MediaType type) {
        try {
            return charset(type);
        } catch (IllegalArgumentException e) {
            throw new NotSupportedException("The charset of the request body is not supported", e);
        }
    }

    public static Charset charset(@Nullable MediaType type) {
        String name = type == null ? null : type.getParameters().get(MediaType.CHARSET_PARAMETER);
        return name == null ? UTF_8 : Charset.forName(name);
    }

    /** A {@code q} or {@code qs} in thousandths, which is 1000 if there is none. */
    public static int weight(@Nullable String text) {
        if (text == null) {
            return 1000;
        }
        if (!DECIMAL.matcher(text).matches() || Double.parseDouble(text) > 1) {
            throw new IllegalArgumentException("a weight must be a number from 0 to 1, not '" + text + "'");
        }
        return (int) Math.round(Double.parseDouble(text) * 1000);
    }

    public static MediaType withoutWeights(MediaType type) {
        Map<String, String> parameters = new HashMap<>(type.getParameters());
        boolean weighted = parameters.keySet().removeAll(Set.of("q", "qs"));
        return weighted ? new MediaType(type.getType(), type.getSubtype(), parameters) : type;
    }
}
