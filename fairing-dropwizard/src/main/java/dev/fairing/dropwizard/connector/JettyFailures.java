package dev.fairing.dropwizard.connector;

import dev.fairing.core.exchange.RequestBodyException;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.io.EofException;

/** Turns the transport's failures into Jetty's, for which Dropwizard has mappers and metrics. */
final class JettyFailures {
    private JettyFailures() {}

    static IOException ofRead(IOException failure) {
        if (!(failure instanceof RequestBodyException body)) {
            return failure;
        }
        return body.status() == 408
                ? new IOException(new TimeoutException(body.getMessage()))
                : new EofException(body.getMessage());
    }

    static InputStream reading(InputStream body) {
        return new FilterInputStream(body) {
            @Override
            public int read() throws IOException {
                try {
                    return in.read();
                } catch (IOException e) {
                    throw ofRead(e);
                }
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                try {
                    return in.read(into, offset, length);
                } catch (IOException e) {
                    throw ofRead(e);
                }
            }
        };
    }

    static OutputStream writing(OutputStream body) {
        return new FilterOutputStream(body) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try {
                    out.write(bytes, offset, length);
                } catch (IOException e) {
                    throw new EofException(e);
                }
            }
        };
    }
}
