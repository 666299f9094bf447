package dev.fairing.requests.mix;

import static java.util.Objects.requireNonNullElse;

import dev.fairing.requests.Template;
import dev.fairing.requests.files.Item;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a body that a mix gives as keys or a list, as JSON. Numbers stay as they were typed. */
final class JsonBody {
    private static final int MAX_LENGTH = 32 << 20;
    /** YAML 1.1 reads these as truth values. In capitals they are far more often codes, such as NO for Norway. */
    private static final Pattern OLD_TRUTH = Pattern.compile("([yY]es|[oO]n)|[nN]o|[oO]ff");
    /** What YAML reads as a number and JSON does not. */
    private static final Pattern YAML_DECIMAL =
            Pattern.compile("[-+]?(\\d[\\d_]{0,99}(\\.[\\d_]{0,99})?|\\.\\d{1,99})([eE][-+]?\\d{1,3})?");

    private static final Pattern YAML_RADIX =
            Pattern.compile("([-+]?)0(?:x(\\p{XDigit}[\\p{XDigit}_]{0,99})|b([01][01_]{0,99}))");
    private static final Pattern AMBIGUOUS = Pattern.compile("[-+]?(0[\\d_]+|\\.(?i:inf|nan))");

    private final Placeholders placeholders;
    private final Template json = new Template();

    private JsonBody(Placeholders placeholders) {
        this.placeholders = placeholders;
    }

    static Template of(Item body, Placeholders placeholders) {
        JsonBody writer = new JsonBody(placeholders);
        writer.write(body);
        return writer.json;
    }

    private void write(Item item) {
        if (json.length() > MAX_LENGTH) {
            throw item.wrong("With its aliases, the body is larger than 32 MiB. Use bodyFile.");
        }
        String comma = "";
        if (item instanceof Item.Mapping mapping) {
            json.append("{");
            for (Map.Entry<String, Item> field : mapping.fields().entrySet()) {
                json.append(comma);
                writeString(field.getValue(), field.getKey());
                json.append(":");
                write(field.getValue());
                comma = ",";
            }
            json.append("}");
        } else if (item instanceof Item.Sequence sequence) {
            json.append("[");
            for (Item element : sequence.items()) {
                json.append(comma);
                write(element);
                comma = ",";
            }
            json.append("]");
        } else {
            writeScalar((Item.Scalar) item);
        }
    }

    private void writeScalar(Item.Scalar scalar) {
        String typed = scalar.typed();
        if (!scalar.bare()) {
            writeString(scalar, typed);
        } else if (scalar.isNull()) {
            json.append("null");
        } else if (typed.matches("true|True|TRUE|false|False|FALSE")) {
            json.append(typed.toLowerCase(Locale.ROOT));
        } else if (Template.JSON_NUMBER.matcher(typed).matches()) {
            json.append(typed);
        } else if (placeholders.isOnePlaceholder(typed)) {
            placeholders.append(json, scalar, typed, Template.Escape.NONE, Template.Escape.JSON_VALUE);
        } else if (AMBIGUOUS.matcher(typed).matches()) {
            throw scalar.wrong(
                    typed
                            + " is no number that JSON has. Put it in quotes to send it as text, or write it as a plain number.");
        } else {
            String meaning = yamlsMeaning(typed);
            if (meaning == null) {
                writeString(scalar, typed);
            } else {
                json.append(meaning);
                placeholders.leftovers.add("line " + scalar.line() + ": " + typed + " is sent as " + meaning
                        + ". Write it that way, or put it in quotes if it is text.");
            }
        }
    }

    /** The JSON for a spelling that only YAML knows, or null for text. */
    private static @Nullable String yamlsMeaning(String typed) {
        Matcher truth = OLD_TRUTH.matcher(typed);
        if (truth.matches()) {
            return Boolean.toString(truth.group(1) != null);
        }
        Matcher radix = YAML_RADIX.matcher(typed);
        if (radix.matches()) {
            String digits = requireNonNullElse(radix.group(2), radix.group(3)).replace("_", "");
            return new BigInteger(radix.group(1) + digits, radix.group(2) == null ? 2 : 16).toString();
        }
        return YAML_DECIMAL.matcher(typed).matches() ? new BigDecimal(typed.replace("_", "")).toString() : null;
    }

    private void writeString(Item item, String text) {
        placeholders
                .append(json.append("\""), item, text, Template.Escape.JSON_TEXT, Template.Escape.JSON_TEXT)
                .append("\"");
    }
}
