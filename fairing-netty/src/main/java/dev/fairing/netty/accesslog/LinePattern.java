package dev.fairing.netty.accesslog;

import dev.fairing.core.exchange.FinishedExchange;
import java.util.List;

/** A parsed pattern: fields, with literal bytes before, between and after them. For one thread at a time. */
final class LinePattern implements LineFormat {
    private final Field[] fields;
    private final byte[][] literals;

    /** Takes one more literal than fields. The last ends the line. */
    LinePattern(List<Field> fields, List<byte[]> literals) {
        this.fields = fields.toArray(Field[]::new);
        this.literals = literals.toArray(byte[][]::new);
    }

    @Override
    public void write(FinishedExchange exchange, long nowMillis, LineBuffer out) {
        for (int i = 0; i < fields.length; i++) {
            out.put(literals[i]);
            fields[i].write(exchange, nowMillis, out);
        }
        out.put(literals[fields.length]);
    }
}
