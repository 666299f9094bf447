package dev.fairing.standalone.request;

import dev.fairing.core.exchange.RequestBodyException;
import java.io.IOException;
import java.io.InputStream;

/** Fails with a 413 once more than a number of bytes have been read. */
final class LimitedStream extends InputStream {
    private final InputStream source;
    private final long limit;
    private long count;

    LimitedStream(InputStream source, long limit) {
        this.source = source;
        this.limit = limit;
    }

    static RequestBodyException tooLarge(long limit) {
        return new RequestBodyException(413, "The request body is larger than the limit of " + limit + " bytes");
    }

    @Override
    public int read() throws IOException {
        int read = source.read();
        counted(read < 0 ? 0 : 1);
        return read;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int read = source.read(bytes, offset, length);
        counted(Math.max(read, 0));
        return read;
    }

    private void counted(int bytes) throws RequestBodyException {
        count += bytes;
        if (count > limit) {
            throw tooLarge(limit);
        }
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
