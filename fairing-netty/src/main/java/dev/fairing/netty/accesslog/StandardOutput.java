package dev.fairing.netty.accesslog;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.function.Supplier;

/** Writes whole lines in each call, during which the stream's own lock keeps other writers out. */
final class StandardOutput implements Destination {
    /** Short calls let the application's log in between, and show that a slow pipe is still moving. */
    private static final int CALL_SIZE = 32 << 10;

    private final Supplier<PrintStream> stream;

    /** Takes a supplier because {@link System#setOut} may replace the stream at any time. */
    StandardOutput(Supplier<PrintStream> stream) {
        this.stream = stream;
    }

    @Override
    public void write(LocalDate day, ByteBuffer lines) throws IOException {
        int end = Math.min(lines.limit(), lines.position() + CALL_SIZE);
        while (lines.get(end - 1) != '\n') {
            end++;
        }
        PrintStream out = stream.get();
        out.write(lines.array(), lines.arrayOffset() + lines.position(), end - lines.position());
        lines.position(end);
        // This also flushes. The flag never clears, and says nothing of the cause or of how much was written.
        if (out.checkError()) {
            throw new LogSink.UnconfirmedWrite(
                    "System.out has reported an error, such as a closed pipe or a full disk");
        }
    }

    @Override
    public void close() {}

    @Override
    public String toString() {
        return "standard output";
    }
}
