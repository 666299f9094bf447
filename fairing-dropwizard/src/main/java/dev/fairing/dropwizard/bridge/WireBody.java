package dev.fairing.dropwizard.bridge;

import dev.fairing.core.exchange.RequestBodyException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.io.EofException;

/** A request body that counts what is read, and fails with Jetty's exceptions, for which Dropwizard has mappers. */
public final class WireBody extends FilterInputStream {
    private long bytesRead;

    WireBody(InputStream body) {
        super(body);
    }

    public long bytesRead() {
        return bytesRead;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try {
            int count = in.read(into, offset, length);
            bytesRead += Math.max(0, count);
            return count;
        } catch (RequestBodyException e) {
            throw e.status() == 408
                    ? new IOException(new TimeoutException(e.getMessage()))
                    : new EofException(e.getMessage());
        }
    }
}
