package dev.fairing.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.standalone.FairingServer;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** A server in a process of its own, with a route for each bottleneck. It prints its two ports. */
@Path("/")
public class Bottlenecks {
    private static final int LINK_BYTES = 1_000_000;

    private final ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    private final java.util.logging.Logger log = java.util.logging.Logger.getAnonymousLogger();
    private final AtomicLong firstCall = new AtomicLong();
    private final Deque<List<Integer>> kept = new ArrayDeque<>();
    private long linkFreeAt = System.nanoTime();

    public static void main(String[] args) {
        FairingServer server = FairingServer.builder()
                .host("127.0.0.1")
                .port(0)
                .adminPort(0)
                .withoutAccessLog()
                .maxWorkers(4)
                .register(new Bottlenecks())
                .start();
        System.out.println("ports " + server.port() + " " + server.adminPort());
    }

    Bottlenecks() {
        log.setUseParentHandlers(false);
        log.addHandler(new java.util.logging.StreamHandler(
                OutputStream.nullOutputStream(), new java.util.logging.SimpleFormatter()));
    }

    @GET
    @Path("quick")
    public String quick() {
        return "ok";
    }

    @GET
    @Path("compute")
    public String compute() {
        long until = clock.getCurrentThreadCpuTime() + MILLISECONDS.toNanos(20);
        double sum = 0;
        while (clock.getCurrentThreadCpuTime() < until) {
            sum += Math.random();
        }
        return "sum " + sum;
    }

    /** Nearly fills the heap with small objects, and keeps replacing the oldest. */
    @GET
    @Path("churn")
    public synchronized String churn() {
        while (kept.size() < 200) {
            kept.add(IntStream.range(1_000, 11_000).boxed().toList());
        }
        for (int i = 0; i < 20; i++) {
            kept.remove();
            kept.add(IntStream.range(1_000, 11_000).boxed().toList());
        }
        return "ok";
    }

    @GET
    @Path("downstream")
    public String downstream() throws InterruptedException {
        Thread.sleep(50);
        return "ok";
    }

    /** Replies leave at 8 Mbit/s together, as through a shaper. */
    @GET
    @Path("capped")
    public byte[] capped() throws InterruptedException {
        byte[] body = new byte[20_000];
        long leaves;
        synchronized (this) {
            linkFreeAt = Math.max(linkFreeAt, System.nanoTime()) + SECONDS.toNanos(body.length) / LINK_BYTES;
            leaves = linkFreeAt;
        }
        NANOSECONDS.sleep(leaves - System.nanoTime());
        return body;
    }

    /** Slow until a cache has filled. */
    @GET
    @Path("cold")
    public String cold() throws InterruptedException {
        firstCall.compareAndSet(0, System.nanoTime());
        Thread.sleep(System.nanoTime() - firstCall.get() < SECONDS.toNanos(2) ? 100 : 0);
        return "ok";
    }

    @GET
    @Path("chatty")
    public String chatty() {
        for (int i = 0; i < 300; i++) {
            log.info("line " + i);
        }
        return "ok";
    }
}
