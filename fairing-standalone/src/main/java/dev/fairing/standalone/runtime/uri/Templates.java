package dev.fairing.standalone.runtime.uri;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the variables of a URI template: <code>{name}</code> or <code>{name: regex}</code>, as {@code @Path} defines them. */
final class Templates {
    /** Stands for each character of a variable in a mask. No literal has one, since it would open a variable. */
    static final char MASK = '{';

    private static final Pattern HEAD = Pattern.compile("\\{\\s*+(\\w[\\w.-]*+)\\s*+[:}]");

    private Templates() {}

    /** Maps each literal, and each variable given its name and its whole text, from left to right. */
    static String rewrite(
            String template, UnaryOperator<String> literals, BiFunction<String, String, String> variables) {
        int open = template.indexOf('{');
        if (open < 0) {
            return literals.apply(template);
        }
        StringBuilder out = new StringBuilder();
        Matcher head = HEAD.matcher(template);
        int done = 0;
        for (; open >= 0; open = template.indexOf('{', done)) {
            int end = endOfVariable(template, open);
            if (end < 0 || !head.region(open, end).lookingAt()) {
                throw new IllegalArgumentException(
                        "Invalid URI template '" + template + "': the brace at index " + open
                                + " does not open a {name} or {name: regex}. Write a literal brace as %7B, or pass the text as a variable's value");
            }
            out.append(literals.apply(template.substring(done, open)));
            out.append(variables.apply(head.group(1), template.substring(open, end)));
            done = end;
        }
        return out.append(literals.apply(template.substring(done))).toString();
    }

    /** Blanks out the variables but keeps every index, so that a search for a delimiter cannot land in a regex. */
    static String mask(String template) {
        return rewrite(
                template,
                literal -> literal,
                (name, variable) -> String.valueOf(MASK).repeat(variable.length()));
    }

    static List<String> split(String template, char separator) {
        String mask = mask(template);
        List<String> pieces = new ArrayList<>();
        int start = 0;
        for (int end = mask.indexOf(separator); end >= 0; end = mask.indexOf(separator, start)) {
            pieces.add(template.substring(start, end));
            start = end + 1;
        }
        pieces.add(template.substring(start));
        return pieces;
    }

    private static int endOfVariable(String template, int open) {
        int depth = 0;
        for (int i = open; i < template.length(); i++) {
            char c = template.charAt(i);
            if (c == '\\') {
                i++;
            } else if (c == '{') {
                depth++;
            } else if (c == '}' && --depth == 0) {
                return i + 1;
            }
        }
        return -1;
    }
}
