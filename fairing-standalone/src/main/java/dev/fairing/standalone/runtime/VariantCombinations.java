package dev.fairing.standalone.runtime;

import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Variant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Builds a variant for each combination of the media types, languages and encodings given. */
final class VariantCombinations extends Variant.VariantListBuilder {
    private final List<Variant> variants = new ArrayList<>();
    private final List<MediaType> mediaTypes = new ArrayList<>();
    private final List<Locale> languages = new ArrayList<>();
    private final List<String> encodings = new ArrayList<>();

    @Override
    public List<Variant> build() {
        if (hasPending()) {
            add();
        }
        List<Variant> built = new ArrayList<>(variants);
        variants.clear();
        return built;
    }

    @Override
    public VariantCombinations add() {
        if (!hasPending()) {
            throw new IllegalStateException("Set a media type, a language or an encoding before adding a variant");
        }
        for (MediaType mediaType : orUnset(mediaTypes)) {
            for (Locale language : orUnset(languages)) {
                for (String encoding : orUnset(encodings)) {
                    variants.add(new Variant(mediaType, language, encoding));
                }
            }
        }
        mediaTypes.clear();
        languages.clear();
        encodings.clear();
        return this;
    }

    @Override
    public VariantCombinations languages(Locale... values) {
        return collect(languages, values, "language");
    }

    @Override
    public VariantCombinations encodings(String... values) {
        return collect(encodings, values, "encoding");
    }

    @Override
    public VariantCombinations mediaTypes(MediaType... values) {
        return collect(mediaTypes, values, "media type");
    }

    private <T> VariantCombinations collect(List<T> pending, T @Nullable [] values, String what) {
        if (values == null || values.length == 0) {
            throw new IllegalArgumentException("Give at least one " + what);
        }
        Collections.addAll(pending, values);
        return this;
    }

    private boolean hasPending() {
        return !mediaTypes.isEmpty() || !languages.isEmpty() || !encodings.isEmpty();
    }

    private static <T> List<T> orUnset(List<T> values) {
        return values.isEmpty() ? Collections.singletonList(null) : values;
    }
}
