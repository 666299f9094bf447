package dev.fairing.standalone.routing;

import dev.fairing.core.routing.SegmentTree;
import dev.fairing.core.routing.Segments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The value of a {@code @Path}, which matches as its regular expression of Jakarta REST 3.7.3 would. Most templates
 * have only whole segments, literal or variable, and those are matched without one.
 */
public final class PathTemplate {

    /** The order of Jakarta REST 3.7.2, best first. */
    static final Comparator<PathTemplate> PRECEDENCE = Comparator.<PathTemplate>comparingInt(t -> -t.literalCharacters)
            .thenComparingInt(t -> -t.names.size())
            .thenComparingInt(t -> -t.customExpressions);

    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");
    private static final String DEFAULT_EXPRESSION = "[^/]+?";
    private static final String OTHER_VARIABLE = "{:}";

    public static final PathTemplate EMPTY = parse("");

    private final String text;
    private final List<String> names = new ArrayList<>();
    private final String regex;
    private final String[] leadingSegments;
    private final int literalCharacters;
    private final int customExpressions;
    private final @Nullable Expression expression;

    /** For a template that is more than whole segments. A variable's own groups shift the numbers of later ones. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Expression(Pattern prefix, Pattern whole, int[] groups) {}

    /**
     * Reads a template, with or without slashes at its ends.
     *
     * @throws IllegalArgumentException saying what is wrong with the template
     */
    public static PathTemplate parse(String template) {
        String rooted = template.startsWith("/") ? template : "/" + template;
        return new PathTemplate(rooted.endsWith("/") ? rooted.substring(0, rooted.length() - 1) : rooted);
    }

    private PathTemplate(String text) {
        this.text = text;
        StringBuilder pattern = new StringBuilder();
        StringBuilder shape = new StringBuilder();
        List<Integer> groups = new ArrayList<>();
        int literals = 0;
        int custom = 0;
        int nextGroup = 1;
        for (int at = 0; at < text.length(); ) {
            if (text.charAt(at) == '{') {
                int close = closingBrace(text, at);
                String[] parts = text.substring(at + 1, close).split(":", 2);
                boolean plain = parts.length == 1 || parts[1].isBlank();
                String accepted = plain ? DEFAULT_EXPRESSION : parts[1].trim();
                names.add(checkName(parts[0].trim()));
                groups.add(nextGroup);
                nextGroup += 1 + Pattern.compile(accepted).matcher("").groupCount();
                custom += plain ? 0 : 1;
                pattern.append('(').append(accepted).append(')');
                shape.append(plain ? SegmentTree.ANY : OTHER_VARIABLE);
                at = close + 1;
            } else {
                int open = text.indexOf('{', at);
                int end = open < 0 ? text.length() : open;
                if (text.lastIndexOf('}', end - 1) >= at) {
                    throw new IllegalArgumentException("a '}' closes nothing");
                }
                String literal = Percent.encodeLiteral(text.substring(at, end));
                literals += literal.length();
                pattern.append(Pattern.quote(literal));
                shape.append(literal);
                at = end;
            }
        }
        List<String> segments =
                Arrays.stream(shape.toString().split("/", -1)).skip(1).toList();
        this.leadingSegments = segments.stream()
                .takeWhile(segment -> segment.equals(SegmentTree.ANY) || !segment.contains("{"))
                .toArray(String[]::new);
        this.regex = pattern.toString();
        this.literalCharacters = literals;
        this.customExpressions = custom;
        this.expression = leadingSegments.length == segments.size()
                ? null
                : new Expression(
                        Pattern.compile(regex + "(/.*)?"),
                        Pattern.compile(regex + "(/)?"),
                        groups.stream().mapToInt(Integer::intValue).toArray());
    }

    /** The variables, from left to right. */
    public List<String> names() {
        return Collections.unmodifiableList(names);
    }

    public boolean isEmpty() {
        return text.isEmpty();
    }

    /** The template with one slash before it and none after, or the empty string. */
    @Override
    public String toString() {
        return text;
    }

    /** The same for templates that differ only in the names of their variables. */
    String regex() {
        return regex;
    }

    /** The segments with which every matching path starts. */
    String[] leadingSegments() {
        return leadingSegments;
    }

    /**
     * Matches what is left of a path. On success it records the variables and moves on; otherwise it changes nothing.
     *
     * @param whole whether nothing but a final slash may be left over
     */
    boolean consume(PathMatch match, boolean whole) {
        return expression == null ? consumeSegments(match, whole) : consumeExpression(expression, match, whole);
    }

    private boolean consumeSegments(PathMatch match, boolean whole) {
        String path = match.path();
        int at = match.position();
        int variable = 0;
        for (String segment : leadingSegments) {
            if (at == path.length()) {
                return false;
            }
            int start = at + 1;
            at = Segments.end(path, start);
            if (segment.equals(SegmentTree.ANY)) {
                if (at == start) {
                    return false;
                }
                match.propose(variable++, start, at);
            } else if (at - start != segment.length() || !path.startsWith(segment, start)) {
                return false;
            }
        }
        if (whole && at < path.length() - 1) {
            return false;
        }
        match.accept(variable, at);
        return true;
    }

    private static boolean consumeExpression(Expression expression, PathMatch match, boolean whole) {
        String path = match.path();
        Matcher matcher = (whole ? expression.whole : expression.prefix).matcher(new RationedPath(path));
        try {
            if (!matcher.region(match.position(), path.length()).matches()) {
                return false;
            }
        } catch (StackOverflowError e) {
            // The JDK recurses once for each repetition of a group such as (a|b)*.
            throw RationedPath.tooCostly();
        }
        for (int i = 0; i < expression.groups.length; i++) {
            match.propose(i, matcher.start(expression.groups[i]), matcher.end(expression.groups[i]));
        }
        int rest = matcher.start(matcher.groupCount());
        match.accept(expression.groups.length, rest < 0 ? path.length() : rest);
        return true;
    }

    private static int closingBrace(String text, int open) {
        int depth = 0;
        for (int i = open; i < text.length(); i += text.charAt(i) == '\\' ? 2 : 1) {
            if (text.charAt(i) == '{') {
                depth++;
            } else if (text.charAt(i) == '}' && --depth == 0) {
                return i;
            }
        }
        throw new IllegalArgumentException("a '{' is never closed");
    }

    private static String checkName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + name + "' cannot be the name of a variable");
        }
        return name;
    }
}
