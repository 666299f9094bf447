package dev.fairing.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Ports for servers that must be told theirs. */
public final class Ports {
    /** Below the range from which the system gives ports to clients, which could take one before its server starts. */
    private static final int FIRST = 11_000;

    private static final int COUNT = 20_000;
    private static final AtomicInteger NEXT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

    private Ports() {}

    /** One that is free on loopback, and that this JVM has not had before. */
    public static int free() {
        while (true) {
            try (ServerSocket socket =
                    new ServerSocket(FIRST + NEXT.incrementAndGet() % COUNT, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (java.net.BindException taken) {
                // The next, then.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
