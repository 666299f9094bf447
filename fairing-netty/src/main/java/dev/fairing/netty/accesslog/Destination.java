package dev.fairing.netty.accesslog;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.LocalDate;

/** A {@link LogSink} that is also told the day of the lines. */
interface Destination extends Closeable {
    /** Writes lines that were all logged on one day, under the contract of {@link LogSink#write}. */
    void write(LocalDate day, ByteBuffer lines) throws IOException;

    static Destination of(LogSink sink) {
        return new Destination() {
            @Override
            public void write(LocalDate day, ByteBuffer lines) throws IOException {
                sink.write(lines);
            }

            @Override
            public void close() throws IOException {
                sink.close();
            }

            @Override
            public String toString() {
                // A lambda, or a class without a toString of its own, has no name that would help.
                String name = sink.toString();
                return name.startsWith(sink.getClass().getName() + "@") ? "its sink" : name;
            }
        };
    }
}
