package dev.fairing.requests.mix;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Values;
import dev.fairing.requests.files.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV file whose first row names the columns. */
final class CsvTable implements Values.Table {
    private static final int MAX_BYTES = 32 << 20;
    private static final int MAX_ROWS = 1_000_000;
    private static final String SEPARATORS = ",;\t";
    /** Excel names the separator in a line of its own, if it is not the one of the user's language. */
    private static final Pattern STATED_SEPARATOR = Pattern.compile("(?i)\\s*\"?sep=(.)\"?[ ,;]*\\R");

    private final Path file;
    private final List<String> columns = new ArrayList<>();
    private final List<String[]> rows = new ArrayList<>();

    CsvTable(Path file) {
        this.file = file;
        String text = TextFile.read(file, MAX_BYTES);
        Matcher stated = STATED_SEPARATOR.matcher(text);
        boolean isStated = stated.lookingAt();
        char separator = isStated ? stated.group(1).charAt(0) : separatorOf(text);
        try (CsvParser parser = new CsvFactory()
                .enable(CsvParser.Feature.TRIM_SPACES)
                .createParser(isStated ? stated.replaceFirst("\n") : text)) {
            parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
            while (parser.nextToken() == JsonToken.START_ARRAY) {
                List<String> cells = new ArrayList<>();
                int line = 0;
                while (parser.nextToken() == JsonToken.VALUE_STRING) {
                    line = cells.isEmpty() ? parser.currentTokenLocation().getLineNr() : line;
                    cells.add(parser.getText());
                }
                add(cells, line);
            }
        } catch (IOException e) {
            throw new ToolException(file + " is not CSV", e);
        }
        if (rows.isEmpty()) {
            throw new ToolException(file + " needs a row that names its columns, and at least one row of values.");
        }
    }

    /** The separator that the first row has outside its quotes. A file with one column has none, and gets one that no text has. */
    private char separatorOf(String text) {
        String heading = text.lines()
                .filter(line -> !line.isBlank())
                .findFirst()
                .orElse("")
                .replaceAll("\"[^\"]*\"", "x")
                .strip();
        int[] found =
                SEPARATORS.chars().filter(mark -> heading.indexOf(mark) >= 0).toArray();
        if (found.length > 1) {
            throw new ToolException(
                    file
                            + " has more than one of comma, semicolon and tab in its first row. Use one as the separator, and put quotes around a name that has another.");
        }
        return found.length == 0 ? '\u001f' : (char) found[0];
    }

    private void add(List<String> cells, int line) {
        if (cells.stream().allMatch(String::isBlank)) {
            return;
        }
        // A spreadsheet may add empty cells to the end of every row.
        while (cells.size() > columns.size() && cells.get(cells.size() - 1).isBlank()) {
            cells.remove(cells.size() - 1);
        }
        if (columns.isEmpty()) {
            cells.forEach(cell -> columns.add(cell.strip()));
        } else if (cells.size() != columns.size()) {
            throw new ToolException(file + ", line " + line + ": It has " + cells.size()
                    + " values, but the first row names " + columns.size() + " columns.");
        } else if (rows.size() == MAX_ROWS) {
            throw new ToolException(file + " has more than the 1,000,000 rows that a mix may draw from.");
        } else {
            rows.add(cells.toArray(String[]::new));
        }
    }

    /** Says why a column cannot be used, or returns null. */
    @Nullable
    String problemWith(String column) {
        long matches = columns.stream().filter(column::equalsIgnoreCase).count();
        return matches == 1
                ? null
                : file + " has " + (matches == 0 ? "no" : "more than one") + " column '" + column
                        + "'. Its columns are " + String.join(", ", columns) + ".";
    }

    @Override
    public long size() {
        return rows.size();
    }

    @Override
    public String value(long row, String column) {
        int index = 0;
        while (!columns.get(index).equalsIgnoreCase(column)) {
            index++;
        }
        return rows.get((int) row)[index];
    }
}
