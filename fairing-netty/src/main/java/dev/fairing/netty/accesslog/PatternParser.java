package dev.fairing.netty.accesslog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;

/** Reads the pattern syntax of logback-access: literal text, backslash escapes and {@code %[width]word[{options}]}. */
final class PatternParser {
    static final String COMMON = "%h %l %u [%t] \"%r\" %s %b";
    static final String COMBINED = COMMON + " \"%i{Referer}\" \"%i{User-Agent}\"";

    private final String pattern;
    private final ZoneId zone;
    private final List<Field> fields = new ArrayList<>();
    private final List<byte[]> literals = new ArrayList<>();
    private final StringBuilder literal = new StringBuilder();
    private int next;
    private boolean quoted;
    private boolean lineEnded;

    private PatternParser(String pattern, ZoneId zone) {
        this.pattern = pattern;
        this.zone = zone;
    }

    /** Parses a pattern or the name of one. Throws {@link IllegalArgumentException} with the place and the remedy. */
    static LinePattern parse(String pattern, ZoneId zone) {
        if (pattern.isBlank()) {
            throw new IllegalArgumentException("The access log's pattern is empty. Use one such as " + COMMON);
        }
        String words = switch (pattern.toLowerCase(Locale.ROOT)) {
            case "common", "clf" -> COMMON;
            case "combined" -> COMBINED;
            default -> pattern;
        };
        return new PatternParser(words, zone).readAll();
    }

    private LinePattern readAll() {
        while (next < pattern.length()) {
            int start = next;
            char c = pattern.charAt(next++);
            lineEnded = false;
            try {
                switch (c) {
                    case '%' -> readWord();
                    case '\\' -> readEscape();
                    default -> {
                        quoted ^= c == '"';
                        literal.append(c);
                    }
                }
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        "In the access log's pattern '" + pattern + "', " + pattern.substring(start, next)
                                + " at position " + (start + 1) + " " + e.getMessage() + ".",
                        e.getCause());
            }
        }
        if (!lineEnded) {
            literal.append(System.lineSeparator());
        }
        endLiteral();
        return new LinePattern(fields, literals);
    }

    private void readEscape() {
        char c = next < pattern.length() ? pattern.charAt(next++) : ' ';
        switch (c) {
            case '%', '(', ')', '\\' -> literal.append(c);
            case 't' -> literal.append('\t');
            case 'r' -> literal.append('\r');
            case 'n' -> literal.append('\n');
            case '_' -> {}
            default ->
                throw new IllegalArgumentException("is not an escape. Use one of \\% \\( \\) \\\\ \\t \\r \\n \\_");
        }
    }

    private void readWord() {
        int width = readWidth();
        String word = readWhile(Character::isJavaIdentifierPart);
        if (skip('(')) {
            throw new IllegalArgumentException(
                    "starts a group or a colour, which is not supported. Write \\( for a literal parenthesis");
        }
        if (word.isEmpty()) {
            throw new IllegalArgumentException("has no word. For a literal percent sign, write \\%");
        }
        List<String> options = skip('{') ? readOptions() : List.of();
        if (word.equals("n")) {
            Words.requireNoOptions(options);
            literal.append(System.lineSeparator());
            lineEnded = true;
            return;
        }
        Field field = Words.field(word, options, quoted, zone);
        endLiteral();
        fields.add(width == 0 ? field : padded(field, width));
    }

    private int readWidth() {
        String modifier = readWhile(c -> c == '-' || c == '.' || (c >= '0' && c <= '9'));
        if (modifier.contains(".")) {
            throw new IllegalArgumentException(
                    "sets a maximum width, which could cut an escape in two. Give only a minimum, as in %-6m");
        }
        if (!modifier.matches("(-?[0-9]{1,3})?")) {
            throw new IllegalArgumentException("has a bad width. Use a number from -999 to 999, as in %-6m");
        }
        return modifier.isEmpty() ? 0 : Integer.parseInt(modifier);
    }

    private List<String> readOptions() {
        List<String> options = new ArrayList<>();
        while (!skip('}')) {
            if (next == pattern.length()) {
                throw new IllegalArgumentException("is never closed. End its options with }, and close any quote");
            }
            char c = pattern.charAt(next);
            if (c == ',' || Character.isWhitespace(c)) {
                next++;
            } else if (c == '"' || c == '\'') {
                options.add(readQuoted(c));
            } else {
                options.add(readWhile(each -> each != ',' && each != '}').trim());
            }
        }
        return options;
    }

    /** A backslash keeps the next char from ending the option, and both stay in it. */
    private String readQuoted(char quote) {
        int start = ++next;
        while (next < pattern.length() && pattern.charAt(next) != quote) {
            next = Math.min(pattern.length(), next + (pattern.charAt(next) == '\\' ? 2 : 1));
        }
        String option = pattern.substring(start, next);
        skip(quote);
        return option;
    }

    private String readWhile(IntPredicate wanted) {
        int start = next;
        while (next < pattern.length() && wanted.test(pattern.charAt(next))) {
            next++;
        }
        return pattern.substring(start, next);
    }

    private boolean skip(char c) {
        boolean found = next < pattern.length() && pattern.charAt(next) == c;
        if (found) {
            next++;
        }
        return found;
    }

    private void endLiteral() {
        literals.add(literal.toString().getBytes(UTF_8));
        literal.setLength(0);
    }

    private static Field padded(Field field, int width) {
        return (exchange, now, out) -> {
            int start = out.size();
            field.write(exchange, now, out);
            out.pad(start, width);
        };
    }
}
