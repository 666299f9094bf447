package dev.fairing.standalone.message;

import jakarta.ws.rs.ext.RuntimeDelegate;
import jakarta.ws.rs.ext.RuntimeDelegate.HeaderDelegate;

/** Turns header values into text, on whichever {@link RuntimeDelegate} is installed. */
public final class HeaderValues {
    private HeaderValues() {}

    /** A string as it is, any other value by the header delegate of its class, or failing that by {@code toString}. */
    public static String toText(Object value) {
        return value instanceof String text ? text : print(value.getClass(), value);
    }

    private static <T> String print(Class<T> type, Object value) {
        HeaderDelegate<T> delegate = RuntimeDelegate.getInstance().createHeaderDelegate(type);
        return delegate == null ? value.toString() : delegate.toString(type.cast(value));
    }
}
