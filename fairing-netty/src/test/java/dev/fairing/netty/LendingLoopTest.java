package dev.fairing.netty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.shaded.io.netty.bootstrap.ServerBootstrap;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.EventLoopGroup;
import dev.fairing.shaded.io.netty.channel.SimpleChannelInboundHandler;
import dev.fairing.testkit.RawClient;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored")
class LendingLoopTest {
    private final EventLoopGroup group = Transport.lendingLoops(1, "lending");

    /** The loop's work adds to it with no lock of its own. */
    private long unguarded;

    private final AtomicInteger inside = new AtomicInteger();
    private final AtomicInteger overlaps = new AtomicInteger();

    @AfterEach
    void stop() {
        assertThat(group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(20, TimeUnit.SECONDS))
                .isTrue();
    }

    private LendingLoop startedLoop() {
        LendingLoop loop = (LendingLoop) group.next();
        loop.submit(() -> {}).syncUninterruptibly();
        return loop;
    }

    private static void borrow(LendingLoop loop, Runnable task) {
        await().pollInSameThread().pollInterval(Duration.ofMillis(1)).until(() -> loop.runWhileAsleep(task));
    }

    private void loopsWork() {
        if (inside.incrementAndGet() != 1) {
            overlaps.incrementAndGet();
        }
        unguarded++;
        for (int i = 0; i < 200; i++) {
            Thread.onSpinWait();
        }
        inside.decrementAndGet();
    }

    @Test
    void theBorrowerIsTheLoopOnlyDuringItsTask() {
        LendingLoop loop = startedLoop();
        List<Boolean> seen = new ArrayList<>();
        borrow(loop, () -> Collections.addAll(seen, loop.inEventLoop(), loop.runWhileAsleep(() -> {})));

        assertThat(seen).containsExactly(true, false);
        assertThat(loop.inEventLoop()).isFalse();
    }

    /** The loop has no timer, so it would sleep for ever unless it were woken. */
    @Test
    void whatABorrowerQueuesOrSchedulesRunsOnTheLoopsOwnThread() throws Exception {
        LendingLoop loop = startedLoop();
        CompletableFuture<Thread> queued = new CompletableFuture<>();
        CompletableFuture<Thread> scheduled = new CompletableFuture<>();

        borrow(loop, () -> loop.execute(() -> queued.complete(Thread.currentThread())));
        assertThat(queued.get(20, TimeUnit.SECONDS).getName()).startsWith("lending");
        borrow(loop, () -> loop.schedule(() -> scheduled.complete(Thread.currentThread()), 5, TimeUnit.MILLISECONDS));
        assertThat(scheduled.get(20, TimeUnit.SECONDS).getName()).startsWith("lending");
    }

    @Test
    void aBorrowerNeverRunsBesideAReadOrATaskAndOvertakesNothing() throws Exception {
        LendingLoop loop = startedLoop();
        AtomicInteger reads = new AtomicInteger();
        Channel port = new ServerBootstrap()
                .group(group)
                .channel(Transport.server())
                .childHandler(new SimpleChannelInboundHandler<ByteBuf>() {
                    @Override
                    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
                        loopsWork();
                        reads.incrementAndGet();
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .sync()
                .channel();
        int each = 5000;
        AtomicInteger borrowed = new AtomicInteger();
        AtomicInteger overtaken = new AtomicInteger();
        ExecutorService threads = Executors.newCachedThreadPool();
        try (RawClient client = new RawClient(((InetSocketAddress) port.localAddress()).getPort())) {
            List<Callable<Object>> work = IntStream.range(0, 3)
                    .mapToObj(seed -> Executors.callable(() -> {
                        Random random = new Random(seed);
                        AtomicInteger last = new AtomicInteger(-1);
                        for (int i = 0; i < each; i++) {
                            int number = i;
                            Runnable task = () -> {
                                loopsWork();
                                overtaken.addAndGet(last.getAndSet(number) == number - 1 ? 0 : 1);
                            };
                            if (seed == 0) {
                                client.send("x");
                            }
                            if (random.nextInt(4) > 0 && loop.runWhileAsleep(task)) {
                                borrowed.incrementAndGet();
                            } else {
                                loop.execute(task);
                            }
                            LockSupport.parkNanos(random.nextInt(2) * 1000L);
                        }
                    }))
                    .toList();
            for (Future<Object> done : threads.invokeAll(work)) {
                done.get();
            }
        } finally {
            threads.shutdown();
        }

        assertThat(loop.submit(() -> unguarded - reads.get()).get()).isEqualTo(3L * each);
        assertThat(overlaps).hasValue(0);
        assertThat(overtaken).hasValue(0);
        assertThat(borrowed).hasPositiveValue();
        assertThat(reads).hasPositiveValue();
    }
}
