package dev.fairing.requests.log;

import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** The lines of a text, whatever ends them. Unlike a BufferedReader, it keeps only the start of one that is too long. */
final class Lines {
    private static final int MAX_LINE = 64 << 10;

    private final Reader in;
    private final char[] buffer = new char[8192];
    private final char[] line = new char[MAX_LINE];
    private int at;
    private int end;
    private char last;

    Lines(Reader in) {
        this.in = in;
    }

    @Nullable
    String next() throws IOException {
        int length = 0;
        while (at < end || fill()) {
            boolean afterReturn = last == '\r';
            last = buffer[at++];
            if (last == '\r' || (last == '\n' && !afterReturn)) {
                return new String(line, 0, length);
            }
            if (last != '\n' && length < MAX_LINE) {
                line[length++] = last;
            }
        }
        return length == 0 ? null : new String(line, 0, length);
    }

    private boolean fill() throws IOException {
        at = 0;
        end = in.read(buffer);
        return end > 0;
    }
}
