package dev.fairing.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A connection to a local server that sends exactly the bytes it is given, as no HTTP library would. */
public final class RawClient implements AutoCloseable {
    private static final Map<Integer, SSLContext> TLS = new ConcurrentHashMap<>();

    private final Socket plain;
    private final Socket socket;
    private final InputStream in;

    public RawClient(int port) {
        try {
            plain = new Socket(InetAddress.getLoopbackAddress(), port);
            plain.setSoTimeout(30_000);
            plain.setTcpNoDelay(true);
            SSLContext tls = tlsOf(port);
            socket = tls == null ? plain : tls.getSocketFactory().createSocket(plain, "localhost", port, true);
            in = new BufferedInputStream(socket.getInputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes later connections to a port speak TLS, or with null no longer, so that one test serves both. */
    public static void useTls(int port, @Nullable SSLContext context) {
        TLS.compute(port, (unused, old) -> context);
    }

    static @Nullable SSLContext tlsOf(int port) {
        return TLS.get(port);
    }

    /** One request on a connection of its own. */
    public static RawReply call(int port, String methodAndTarget, @Nullable String body, String... headers) {
        try (RawClient client = new RawClient(port)) {
            client.send(request(methodAndTarget, body, headers));
            return methodAndTarget.startsWith("HEAD ") ? client.readHead() : client.read();
        }
    }

    /** The text of an HTTP/1.1 request. The body has one char a byte. */
    public static String request(String methodAndTarget, @Nullable String body, String... headers) {
        StringBuilder text = new StringBuilder(methodAndTarget).append(" HTTP/1.1\r\nHost: test\r\n");
        for (String header : headers) {
            text.append(header).append("\r\n");
        }
        return text + (body == null ? "\r\n" : "Content-Length: " + body.length() + "\r\n\r\n" + body);
    }

    public RawClient send(String text) {
        return unchecked(() -> {
            socket.getOutputStream().write(text.getBytes(ISO_8859_1));
            return this;
        });
    }

    /**
     * Reads the next reply whole.
     *
     * @throws UncheckedIOException if the reply is torn
     */
    public RawReply read() {
        RawReply head = readHead();
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        readBody(head, body);
        return new RawReply(head.statusLine(), head.headers(), body.toByteArray());
    }

    public RawReply readHead() {
        return unchecked(() -> {
            String statusLine = line();
            Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            for (String line = line(); !line.isEmpty(); line = line()) {
                int colon = line.indexOf(':');
                headers.computeIfAbsent(line.substring(0, colon), name -> new ArrayList<>())
                        .add(line.substring(colon + 1).trim());
            }
            return new RawReply(statusLine, headers, new byte[0]);
        });
    }

    /** Returns the length of the body. */
    public long readBody(RawReply head, OutputStream into) {
        return unchecked(() -> {
            String length = head.header("Content-Length");
            if (head.status() < 200 || head.status() == 204 || head.status() == 304) {
                return 0L;
            }
            if (length != null) {
                return copy(Long.parseLong(length), into);
            }
            if (head.header("Transfer-Encoding") == null) {
                return in.transferTo(into);
            }
            long total = 0;
            for (long size = -1; size != 0; line()) {
                size = Long.parseLong(line(), 16);
                total += copy(size, into);
            }
            return total;
        });
    }

    public String readLine() {
        return unchecked(this::line);
    }

    /** Waits for the next byte, and says whether the server closed the connection instead. */
    public boolean isClosedByServer() {
        return unchecked(() -> in.read() < 0);
    }

    public RawClient shutdownOutput() {
        return unchecked(() -> {
            socket.shutdownOutput();
            return this;
        });
    }

    /** Vanishes, as a killed client does. */
    public void reset() {
        unchecked(() -> {
            plain.setSoLinger(true, 0);
            plain.close();
            return this;
        });
    }

    @Override
    public void close() {
        unchecked(() -> {
            socket.close();
            return this;
        });
    }

    private long copy(long count, OutputStream into) throws IOException {
        byte[] buffer = new byte[(int) Math.min(count, 65536)];
        for (long left = count; left > 0; ) {
            int read = in.read(buffer, 0, (int) Math.min(left, buffer.length));
            if (read < 0) {
                throw new EOFException("The body ended " + left + " bytes early");
            }
            into.write(buffer, 0, read);
            left -= read;
        }
        return count;
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("The connection closed after: " + line);
            }
            line.append((char) next);
        }
        return line.substring(0, line.length() - 1);
    }

    private interface Io<T> {
        T run() throws IOException;
    }

    private static <T> T unchecked(Io<T> io) {
        try {
            return io.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
