package dev.fairing.standalone.runtime.uri;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Edits a list of query or matrix parameters that is held as encoded template text. */
enum Parameters {
    QUERY('&', Component.QUERY_PARAMETER),
    MATRIX(';', Component.MATRIX_PARAMETER);

    private final char separator;
    private final Component component;

    Parameters(char separator, Component component) {
        this.separator = separator;
        this.component = component;
    }

    String add(String list, String name, Object[] values) {
        String prefix = component.encodeTemplate(Arguments.required(name, "name of a parameter")) + "=";
        StringBuilder out = new StringBuilder(list);
        for (Object value : Arguments.noNulls(values, "values of a parameter")) {
            if (!out.isEmpty()) {
                out.append(separator);
            }
            out.append(prefix).append(component.encodeTemplate(value.toString()));
        }
        return out.toString();
    }

    String replace(String list, String name, Object @Nullable [] values) {
        String unwanted = decode(component.encodeTemplate(Arguments.required(name, "name of a parameter")));
        StringJoiner kept = new StringJoiner(String.valueOf(separator));
        for (String parameter : Templates.split(list, separator)) {
            if (!parameter.isEmpty()
                    && !decode(Templates.split(parameter, '=').get(0)).equals(unwanted)) {
                kept.add(parameter);
            }
        }
        return values == null ? kept.toString() : add(kept.toString(), name, values);
    }

    /** A name has many spellings, such as {@code a+b} and {@code a%20b}. */
    private String decode(String name) {
        return Templates.rewrite(
                name,
                literal -> URLDecoder.decode(
                        this == QUERY ? literal : literal.replace("+", "%2B"), StandardCharsets.UTF_8),
                (variableName, variable) -> "{" + variableName + "}");
    }
}
