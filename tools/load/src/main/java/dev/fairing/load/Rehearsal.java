package dev.fairing.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.load.generator.Generator;
import dev.fairing.load.generator.Protocol;
import dev.fairing.load.run.Pace;
import dev.fairing.netty.Transport;
import dev.fairing.reports.ToolException;
import dev.fairing.shaded.io.netty.bootstrap.ServerBootstrap;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelInitializer;
import dev.fairing.shaded.io.netty.channel.EventLoopGroup;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs the generator against a stub in this process until its own code is compiled, so that none of that is charged to
 * the server, which sees nothing of it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Rehearsal {
    /** Up to this rate, code that is only loaded keeps up. */
    private static final double GENTLE_RATE = 2_000;

    private static final long MOST_NANOS = SECONDS.toNanos(10);
    /** A round that needs less compiling than this is the last. */
    private static final long QUIET_MILLIS = 150;

    private Rehearsal() {}

    /** Rehearses for a run at a rate, which is 0 for flat out. */
    public static void run(Protocol real, double rate, CompletableFuture<?> interrupt) {
        long deadline = System.nanoTime() + (rate > 0 && rate <= GENTLE_RATE ? 0 : MOST_NANOS);
        EventLoopGroup loop = Transport.loops(1, "rehearsal", true);
        try {
            Protocol protocol = real.rehearsal(listen(loop, real));
            long before;
            do {
                before = compilingMillis();
                for (double each : List.of(0.0, 10_000.0)) {
                    try (Generator generator = new Generator(protocol, new Pace(each, 0.05, 0.25, 1, 16, 1))) {
                        generator.run(new Generator.Observer() {}, interrupt);
                    }
                }
                awaitCompiler(deadline);
            } while (compilingMillis() - before > QUIET_MILLIS
                    && System.nanoTime() - deadline < 0
                    && !interrupt.isDone());
        } catch (ToolException tooSlowToConnect) {
            // The run itself reports the lag that a cold generator has.
        } finally {
            loop.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
        }
    }

    private static long compilingMillis() {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        return compiler == null ? 0 : compiler.getTotalCompilationTime();
    }

    /** Nothing else runs now, so a process that uses CPU is compiling. */
    private static void awaitCompiler(long deadline) {
        for (long used = -1, now; (now = cpuMillis()) - used > 10 && System.nanoTime() - deadline < 0; used = now) {
            LockSupport.parkNanos(MILLISECONDS.toNanos(50));
        }
    }

    private static long cpuMillis() {
        return ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .orElse(Duration.ZERO)
                .toMillis();
    }

    private static InetSocketAddress listen(EventLoopGroup loop, Protocol protocol) {
        return (InetSocketAddress) new ServerBootstrap()
                .group(loop)
                .channel(Transport.server())
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        protocol.standIn(channel);
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .syncUninterruptibly()
                .channel()
                .localAddress();
    }
}
