package dev.fairing.tokens;

import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a request asks for. */
enum Operation {
    REGISTER('n'),
    REDUCE('t'),
    QUERY('q'),
    RELEASE('b'),
    RESTOCK('a'),
    DELETE('d'),
    RESERVE('h'),
    COMMIT('c'),
    CANCEL('x');

    private static final Map<String, Operation> BY_TYPE =
            Stream.of(values()).collect(Collectors.toUnmodifiableMap(each -> each.type, each -> each));

    /** Its name on the wire and in the log. */
    final String type = name().toLowerCase(Locale.ROOT);
    /** Its name in the script, and in the ids that Redis stores. */
    final char letter;

    Operation(char letter) {
        this.letter = letter;
    }

    static @Nullable Operation ofType(String type) {
        return BY_TYPE.get(type);
    }

    boolean changes() {
        return this != QUERY;
    }

    boolean hasQuantity() {
        return this == REGISTER || this == REDUCE || this == RELEASE || this == RESTOCK || this == RESERVE;
    }

    boolean hasReservation() {
        return this == RESERVE || this == COMMIT || this == CANCEL;
    }
}
