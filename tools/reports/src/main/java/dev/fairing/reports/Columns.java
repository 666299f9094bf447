package dev.fairing.reports;

import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lays out a table for a terminal. */
public final class Columns {
    private Columns() {}

    /** Returns a line for each row. The columns that {@code isText} accepts are aligned to the left. */
    public static List<String> of(List<List<String>> rows, IntPredicate isText) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column ->
                        rows.stream().mapToInt(row -> row.get(column).length()).reduce(1, Math::max))
                .toArray();
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> String.format(
                                Locale.ROOT,
                                "  %" + (isText.test(column) ? "-" : "") + widths[column] + "s",
                                row.get(column)))
                        .collect(Collectors.joining())
                        .stripTrailing())
                .toList();
    }
}
