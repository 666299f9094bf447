package dev.fairing.verify;

import static java.util.Objects.requireNonNullElse;

import dev.fairing.reports.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The user's rules for what is no difference. Any thread may use it. */
public final class IgnoreRules {
    /** One step of a JSON path: any depth, a field, or an index. */
    private static final Pattern STEP = Pattern.compile("(\\.\\.?)(\\*|[^.\\[\\]]+)|\\[(\\*|\\d+|'[^']*')]");

    private static final String ANY_STEP = "(?:\\.[^.\\[]+|\\[[^]]*+])";

    private record Rule(String written, Pattern pattern) {}

    /** These match the place of a difference. */
    private final List<Rule> places = new ArrayList<>();
    /** These match text, wherever it is. */
    private final List<Rule> texts = new ArrayList<>();

    private final Set<String> used = ConcurrentHashMap.newKeySet();

    public IgnoreRules(List<String> rules) {
        for (String rule : rules) {
            String[] parts = rule.split(":", 2);
            if (rule.startsWith("$")) {
                places.add(new Rule(rule, ofPath(rule)));
            } else if (rule.equalsIgnoreCase("body")) {
                places.add(new Rule(rule, Pattern.compile("(?s)body|\\$.*")));
            } else if (rule.matches("(?i)header: ?[^\\s:]+")) {
                places.add(new Rule(
                        rule,
                        Pattern.compile(
                                "header " + Pattern.quote(parts[1].strip()).replace("*", "\\E.*\\Q"),
                                Pattern.CASE_INSENSITIVE)));
            } else if (rule.matches("(?is)text:.+")) {
                texts.add(new Rule(rule, ofText(parts[1])));
            } else {
                throw notARule(rule);
            }
        }
    }

    private static ToolException notARule(String rule) {
        return new ToolException(
                "'" + rule
                        + "' is no rule for --ignore. Write header:NAME, a JSON path such as '$.items[*].id' or '$..id', text:REGEX, or body.");
    }

    private static Pattern ofText(String regex) {
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new ToolException(
                    "--ignore text:" + regex + " is no regular expression: " + e.getDescription() + ".");
        }
    }

    /** A rule also covers all that is below its place. */
    private static Pattern ofPath(String rule) {
        StringBuilder regex = new StringBuilder("(?s)\\$");
        Matcher step = STEP.matcher(rule);
        for (int at = 1; at < rule.length(); at = step.end()) {
            if (!step.region(at, rule.length()).lookingAt()) {
                throw notARule(rule);
            }
            String name = requireNonNullElse(step.group(2), step.group(3));
            String exact = step.group(2) != null
                    ? JsonComparison.step(name)
                    : name.startsWith("'") ? JsonComparison.step(name.substring(1, name.length() - 1)) : step.group();
            regex.append("..".equals(step.group(1)) ? ".*" : "")
                    .append(name.equals("*") ? ANY_STEP : Pattern.quote(exact));
        }
        return Pattern.compile(regex + "(?:[.\\[].*)?");
    }

    /** The rule that covers a place, or null. */
    @Nullable
    String covering(String place) {
        for (Rule rule : places) {
            if (rule.pattern.matcher(place).matches()) {
                used.add(rule.written);
                return rule.written;
            }
        }
        return null;
    }

    /** Replaces what the rules for text match. */
    String blank(String text) {
        String blanked = text;
        for (Rule rule : texts) {
            Matcher found = rule.pattern.matcher(blanked);
            if (found.find()) {
                used.add(rule.written);
                blanked = found.replaceAll("{ignored}");
            }
        }
        return blanked;
    }

    List<String> unused() {
        return Stream.concat(places.stream(), texts.stream())
                .map(Rule::written)
                .filter(rule -> !used.contains(rule))
                .toList();
    }
}
