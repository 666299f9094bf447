package dev.fairing.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** A TCP proxy on loopback that can lose replies, or go silent on the connections that it has. */
public final class Proxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<Socket> stalled = ConcurrentHashMap.newKeySet();
    private final AtomicInteger accepted = new AtomicInteger();
    private final AtomicInteger dropped = new AtomicInteger();
    private final AtomicBoolean dropNext = new AtomicBoolean();
    private final AtomicReference<String> awaited = new AtomicReference<>("");
    private boolean refusing;

    public Proxy(int target) throws IOException {
        daemon(() -> {
            while (!listener.isClosed()) {
                try {
                    link(listener.accept(), target);
                } catch (IOException targetIsDownOrListenerClosed) {
                    // The client sees its connection close.
                }
            }
        });
    }

    private synchronized void link(Socket client, int target) throws IOException {
        Socket server;
        try {
            if (refusing) {
                throw new IOException("Refusing");
            }
            server = new Socket(InetAddress.getLoopbackAddress(), target);
        } catch (IOException e) {
            client.close();
            throw e;
        }
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        sockets.addAll(List.of(client, server));
        accepted.incrementAndGet();
        daemon(() -> copy(client, server, false));
        daemon(() -> copy(server, client, true));
    }

    private void copy(Socket from, Socket to, boolean replies) {
        try (from;
                to) {
            byte[] buffer = new byte[16 << 10];
            for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                if (replies && dropNext.compareAndSet(true, false)) {
                    dropped.incrementAndGet();
                    return;
                }
                String text = requireNonNull(awaited.get());
                if (!replies
                        && !text.isEmpty()
                        && new String(buffer, 0, count, ISO_8859_1).contains(text)
                        && awaited.compareAndSet(text, "")) {
                    passOnAndLoseReply(from, to, buffer, count);
                    return;
                }
                if (!stalled.contains(from)) {
                    to.getOutputStream().write(buffer, 0, count);
                }
            }
        } catch (IOException eitherSideHasGone) {
            // Both are closed now.
        } finally {
            sockets.remove(from);
        }
    }

    /** The server reads all that was sent before it finds the connection's end, whatever other reply is under way. */
    private void passOnAndLoseReply(Socket client, Socket server, byte[] request, int length) throws IOException {
        stalled.add(server);
        dropped.incrementAndGet();
        server.getOutputStream().write(request, 0, length);
        server.shutdownOutput();
        // The other direction closes both sockets once the server has closed its own.
        client.getInputStream().transferTo(OutputStream.nullOutputStream());
    }

    private static void daemon(Runnable job) {
        Thread thread = new Thread(job, "proxy");
        thread.setDaemon(true);
        thread.start();
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** The next bytes from the server are lost, and their connection closes. */
    public void dropNextReply() {
        dropNext.set(true);
    }

    /** The next request that holds this text reaches the server, but its connection closes without the reply. */
    public void dropReplyTo(String text) {
        awaited.set(text);
    }

    /** The open connections stay open and carry nothing. New ones work. */
    public void stall() {
        stalled.addAll(sockets);
    }

    /** Whether new connections are closed at once. Those that are open go on. */
    public synchronized void refuse(boolean refuse) {
        refusing = refuse;
    }

    public int accepted() {
        return accepted.get();
    }

    public int dropped() {
        return dropped.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
