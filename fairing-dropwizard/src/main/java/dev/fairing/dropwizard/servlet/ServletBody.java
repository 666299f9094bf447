package dev.fairing.dropwizard.servlet;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;

/**
 * The body of a servlet request. Its stream is opened by the first read, since opening it sends a 100 Continue and keeps
 * the resource from using the request's reader.
 */
final class ServletBody extends InputStream {
    private static final int NONE = -1;

    private final HttpServletRequest request;
    private int peeked = NONE;

    ServletBody(HttpServletRequest request) {
        this.request = request;
    }

    /** Whether there is a byte to read. If that takes reading it, only this stream has it afterwards. */
    boolean peek() {
        try {
            if (request.getInputStream().available() > 0) {
                return true;
            }
            peeked = request.getInputStream().read();
            return peeked != NONE;
        } catch (IOException | IllegalStateException unreadable) {
            return false;
        }
    }

    @Override
    public int read() throws IOException {
        int first = peeked;
        peeked = NONE;
        return first != NONE ? first : request.getInputStream().read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (peeked == NONE || length == 0) {
            return request.getInputStream().read(into, offset, length);
        }
        into[offset] = (byte) read();
        return 1;
    }

    @Override
    public int available() throws IOException {
        return (peeked == NONE ? 0 : 1) + request.getInputStream().available();
    }

    @Override
    public void close() throws IOException {
        request.getInputStream().close();
    }
}
