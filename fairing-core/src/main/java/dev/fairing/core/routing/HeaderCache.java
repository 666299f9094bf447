package dev.fairing.core.routing;

import jakarta.ws.rs.BadRequestException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Remembers parsed values of a request header, since clients send few distinct ones. It starts over when full. */
public final class HeaderCache<V> {
    private static final int MAX_ENTRIES = 256;
    private static final int MAX_LENGTH = 256;

    private final Map<String, V> parsed = new ConcurrentHashMap<>();
    private final String name;
    private final Function<String, V> parser;

    public HeaderCache(String name, Function<String, V> parser) {
        this.name = name;
        this.parser = parser;
    }

    public V get(String header) {
        V value = parsed.get(header);
        if (value == null) {
            try {
                value = parser.apply(header);
            } catch (IllegalArgumentException e) {
                throw new BadRequestException("The " + name + " header is malformed", e);
            }
            if (parsed.size() >= MAX_ENTRIES) {
                parsed.clear();
            }
            if (header.length() <= MAX_LENGTH) {
                parsed.put(header, value);
            }
        }
        return value;
    }
}
