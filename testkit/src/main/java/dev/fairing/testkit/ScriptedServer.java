package dev.fairing.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPOutputStream;

/** A server with a thread for each connection, whose every byte a test chooses. */
public class ScriptedServer implements AutoCloseable {
    public static final String OK = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";
    /** At the end of a reply, it closes the connection. */
    public static final String CLOSE = "<close>";

    /** Answers the request of a number, counted from 0. */
    public interface Script {
        String reply(long number, String head) throws InterruptedException;
    }

    public final AtomicLong requests = new AtomicLong();
    private final ServerSocket listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

    public ScriptedServer(Script script) throws IOException {
        threads.execute(() -> {
            try {
                while (true) {
                    Socket socket = listener.accept();
                    sockets.add(socket);
                    threads.execute(() -> serve(socket, script));
                }
            } catch (IOException | java.util.concurrent.RejectedExecutionException closed) {
                // The test is over.
            }
        });
    }

    private void serve(Socket socket, Script script) {
        try (socket) {
            java.io.BufferedReader in =
                    new java.io.BufferedReader(new java.io.InputStreamReader(socket.getInputStream(), ISO_8859_1));
            StringBuilder head = new StringBuilder();
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                head.append(line).append('\n');
                if (line.isEmpty()) {
                    String reply = script.reply(requests.getAndIncrement(), head.toString());
                    head.setLength(0);
                    socket.getOutputStream().write(reply.replace(CLOSE, "").getBytes(ISO_8859_1));
                    if (reply.endsWith(CLOSE)) {
                        return;
                    }
                }
            }
        } catch (IOException | InterruptedException gone) {
            // The client has left, or the test is over.
        } finally {
            sockets.remove(socket);
        }
    }

    /** Each of the headers ends with its line end. */
    public static String reply(int status, String headers, String body) {
        return "HTTP/1.1 " + status + " X\r\n" + headers + "Content-Length: " + body.length() + "\r\n\r\n" + body;
    }

    public static String gzipped(String headers, String body) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(body.getBytes(ISO_8859_1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return reply(200, headers + "Content-Encoding: gzip\r\n", bytes.toString(ISO_8859_1));
    }

    /** The host and port. */
    public String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
