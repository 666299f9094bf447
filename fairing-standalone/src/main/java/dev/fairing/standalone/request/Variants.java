package dev.fairing.standalone.request;

import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Variant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses among variants by media type, then language, then encoding. */
final class Variants {
    private final RequestHeaders headers;
    private final Set<String> vary;

    /** @param vary gets the names of the headers that the choice depends on */
    Variants(RequestHeaders headers, Set<String> vary) {
        this.headers = headers;
        this.vary = vary;
    }

    @Nullable
    Variant select(List<Variant> variants) {
        List<Variant> left = new ArrayList<>(variants);
        rank(
                left,
                variants,
                HttpHeaders.ACCEPT_ENCODING,
                Variant::getEncoding,
                headers.acceptable(HttpHeaders.ACCEPT_ENCODING),
                (wish, encoding) -> wish.equals("*") || wish.equalsIgnoreCase(encoding));
        rank(
                left,
                variants,
                HttpHeaders.ACCEPT_LANGUAGE,
                Variant::getLanguage,
                headers.acceptable(HttpHeaders.ACCEPT_LANGUAGE),
                Variants::speaks);
        rank(
                left,
                variants,
                HttpHeaders.ACCEPT,
                Variant::getMediaType,
                headers.getAcceptableMediaTypes(),
                MediaType::isCompatible);
        return left.isEmpty() ? null : left.get(0);
    }

    /** Drops what the client does not accept and sorts the rest. The sort is stable, so the last call weighs most. */
    private <W, T> void rank(
            List<Variant> left,
            List<Variant> all,
            String header,
            Function<Variant, @Nullable T> trait,
            List<W> wishes,
            BiPredicate<W, T> fulfils) {
        if (all.stream().anyMatch(variant -> trait.apply(variant) != null)) {
            vary.add(header);
        }
        ToIntFunction<Variant> place = variant -> {
            T value = trait.apply(variant);
            return value == null
                    ? wishes.size()
                    : IntStream.range(0, wishes.size())
                            .filter(i -> fulfils.test(wishes.get(i), value))
                            .findFirst()
                            .orElse(-1);
        };
        left.removeIf(variant -> place.applyAsInt(variant) < 0);
        left.sort(Comparator.comparingInt(place));
    }

    private static boolean speaks(String wish, Locale language) {
        return wish.equals("*")
                || wish.equalsIgnoreCase(language.toLanguageTag())
                || wish.equalsIgnoreCase(language.getLanguage());
    }
}
