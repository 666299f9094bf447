package dev.fairing.standalone.runtime.uri;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The ways in which a caller gives values to a template's variables. */
final class Variables {
    private Variables() {}

    /** Values for some of the variables. The rest get null. */
    static Function<String, @Nullable Object> some(Map<String, Object> values) {
        Arguments.required(values, "map of values").forEach((name, value) -> {
            Arguments.required(name, "name of a variable");
            Arguments.required(value, "value of {" + name + "}");
        });
        return values::get;
    }

    /** Values for every variable. */
    static Function<String, @Nullable Object> byName(Map<String, ?> values) {
        Arguments.required(values, "map of values");
        return name -> {
            Object value = values.get(name);
            if (value == null) {
                throw missing(name);
            }
            return value;
        };
    }

    /** Values for every variable, in the order in which the names first appear. */
    static Function<String, @Nullable Object> inOrder(Object[] values) {
        Iterator<Object> unused =
                Arrays.asList(Arguments.noNulls(values, "values")).iterator();
        Map<String, Object> assigned = new HashMap<>();
        return name -> assigned.computeIfAbsent(name, unassigned -> {
            if (!unused.hasNext()) {
                throw missing(unassigned);
            }
            return unused.next();
        });
    }

    private static IllegalArgumentException missing(String name) {
        return new IllegalArgumentException("The URI template's variable {" + name + "} has no value");
    }
}
