package dev.fairing.requests;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Where the values of a mix come from, but for the environment, whose values are filled in as the file is read.
 *
 * @param tables by name
 * @param secrets values from the environment that no report may show
 */
public record Values(Map<String, Table> tables, @Nullable Login login, List<String> secrets) {
    public static final Values NONE = new Values(Map.of(), null, List.of());

    /** Rows from which one is drawn for each request. */
    public interface Table {
        long size();

        /** The column of a range is empty. */
        String value(long row, String column);
    }

    /**
     * Returns the values of one request, in which all columns of a table come from the same row.
     *
     * @param fromLogin the values that this server's login gave
     */
    public UnaryOperator<String> draw(RandomGenerator random, Map<String, String> fromLogin) {
        Map<String, Long> rows = new HashMap<>();
        return name -> {
            int dot = name.indexOf('.');
            String tableName = dot < 0 ? name : name.substring(0, dot);
            Table table = tables.get(tableName);
            return table == null
                    ? requireNonNull(fromLogin.get(name), name)
                    : table.value(
                            rows.computeIfAbsent(tableName, unused -> random.nextLong(table.size())),
                            dot < 0 ? "" : name.substring(dot + 1));
        };
    }

    /** The whole numbers from one to another, with both. */
    public record Range(long from, long to) implements Table {
        @Override
        public long size() {
            return to - from + 1;
        }

        @Override
        public String value(long row, String column) {
            return Long.toString(from + row);
        }
    }
}
