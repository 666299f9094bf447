package dev.fairing.tokens.stock;

import jakarta.ws.rs.DELETE;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a request asks for. */
public enum Operation {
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
    public final String type = name().toLowerCase(Locale.ROOT);
    /** Its name in the script, and in the ids that Redis stores. */
    public final char letter;

    Operation(char letter) {
        this.letter = letter;
    }

    public static @Nullable Operation ofType(String type) {
        return BY_TYPE.get(type);
    }

    public boolean changes() {
        return this != QUERY;
    }

    public boolean hasQuantity() {
        return this == REGISTER || this == REDUCE || this == RELEASE || this == RESTOCK || this == RESERVE;
    }

    public boolean hasReservation() {
        return this == RESERVE || this == COMMIT || this == CANCEL;
    }

    /** Whether it ends a stock or a reservation, which frees memory. */
    public boolean frees() {
        return this == DELETE || this == COMMIT || this == CANCEL;
    }
}
