package dev.fairing.cache.routes;

import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads Vary and Cache-Control. */
final class ListHeaders {
    private ListHeaders() {}

    /** The names in a header, in lower case and without their values. A name inside a quoted value counts too. */
    static Set<String> members(@Nullable String header) {
        return header == null
                ? Set.of()
                : Stream.of(header.split(",", -1))
                        .map(member -> member.split("=", 2)[0].strip().toLowerCase(Locale.ROOT))
                        .filter(name -> !name.isEmpty())
                        .collect(Collectors.toSet());
    }
}
