package dev.fairing.requests.mix;

import static java.util.Objects.requireNonNull;

import dev.fairing.requests.Leftovers;
import dev.fairing.requests.Secrets;
import dev.fairing.requests.Template;
import dev.fairing.requests.Values;
import dev.fairing.requests.files.Item;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows what each {@code ${name}} of one mix file stands for. */
final class Placeholders {
    static final String NAME = "[A-Za-z_]\\w*";
    /** A doubled dollar sign is how a file says "${" itself. */
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\$\\{|\\$\\{(" + NAME + "(?:\\.[^${}]{1,200})?)}");

    final Leftovers leftovers;
    final Map<String, Values.Table> tables = new HashMap<>();
    final Set<String> fromLogin = new HashSet<>();
    final Set<String> secrets = new HashSet<>();

    private final @Nullable Map<String, String> environment;

    /** @param environment null for a mix that is a plain list, whose text is sent as it is written */
    Placeholders(@Nullable Map<String, String> environment, Leftovers leftovers) {
        this.environment = environment;
        this.leftovers = leftovers;
    }

    boolean isOnePlaceholder(String text) {
        Matcher found = PLACEHOLDER.matcher(text);
        return environment != null && found.matches() && found.group(1) != null;
    }

    /** Appends the text of an item. Its own characters are escaped in one way, and the values in it in another. */
    Template append(Template into, Item item, String text, Template.Escape own, Template.Escape values) {
        Matcher found = PLACEHOLDER.matcher(text);
        int from = 0;
        while (found.find()) {
            if (environment == null) {
                leftovers.add("line " + item.line() + ": " + found.group()
                        + " is sent as it is written. To have it filled in, put the list under the key 'requests'.");
                break;
            }
            into.append(own.apply(text.substring(from, found.start())));
            from = found.end();
            String name = found.group(1);
            if (name == null) {
                into.append("${");
            } else if (isDeclared(name, item)) {
                into.appendGap(name, values);
            } else {
                into.append(values.apply(fromEnvironment(name, item)));
            }
        }
        return into.append(own.apply(text.substring(from)));
    }

    private boolean isDeclared(String name, Item item) {
        String[] parts = name.split("\\.", 2);
        if (tables.get(parts[0]) instanceof CsvTable table) {
            String problem =
                    parts.length == 1 ? "Name a column, as in ${" + name + ".id}." : table.problemWith(parts[1]);
            if (problem != null) {
                throw item.wrong(problem);
            }
            return true;
        }
        return tables.containsKey(name) || fromLogin.contains(name);
    }

    private String fromEnvironment(String name, Item item) {
        String value = requireNonNull(environment).get(name);
        if (value == null) {
            throw item.wrong("${" + name
                    + "} is not in the environment, under 'values', or taken from the login. To send those characters, write $${"
                    + name + "}.");
        }
        if (Secrets.isSecretName(name)) {
            secrets.add(value);
        }
        return value;
    }

    boolean isDrawn(String name) {
        return !fromLogin.contains(name);
    }

    boolean areFilledIn() {
        return environment != null;
    }
}
