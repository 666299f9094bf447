package dev.fairing.netty.workers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RelayWorkersTest {
    private Workers workers;

    @AfterEach
    void stop() {
        workers.stop(Duration.ZERO);
    }

    @Test
    void oneWakeUpStartsEveryJobThoughEachBlocksOnAllTheOthers() throws Exception {
        workers = Workers.relay("test", 50, 0);
        for (int round = 0; round < 200; round++) {
            Phaser together = new Phaser(51);
            await().pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> workers.busy() == 0);
            for (int i = 0; i < 50; i++) {
                assertThat(workers.offer(together::arriveAndAwaitAdvance)).isTrue();
            }
            workers.wake();
            together.awaitAdvanceInterruptibly(together.arrive(), 30, TimeUnit.SECONDS);
        }
    }

    @Test
    void everyJobOfManyProducersRunsOnceWhileThreadsComeAndGo() throws Exception {
        workers = new RelayWorkers("test", 0, 8, 64, Duration.ofNanos(50_000));
        int each = 25_000;
        AtomicIntegerArray runs = new AtomicIntegerArray(4 * each);
        AtomicInteger running = new AtomicInteger();
        AtomicInteger mostRunning = new AtomicInteger();
        CountDownLatch done = new CountDownLatch(4 * each);
        for (int p = 0; p < 4; p++) {
            int first = p * each;
            new Thread(() -> {
                        Random random = new Random(first);
                        for (int i = first; i < first + each; i++) {
                            int job = i;
                            boolean blocks = random.nextInt(200) == 0;
                            while (!workers.offer(() -> {
                                mostRunning.accumulateAndGet(running.incrementAndGet(), Math::max);
                                LockSupport.parkNanos(blocks ? 200_000 : 0);
                                runs.incrementAndGet(job);
                                running.decrementAndGet();
                                done.countDown();
                            })) {
                                workers.wake();
                                LockSupport.parkNanos(10_000);
                            }
                            if (random.nextInt(8) == 0) {
                                workers.wake();
                            }
                        }
                        workers.wake();
                    })
                    .start();
        }
        done.await();
        assertThat(IntStream.range(0, runs.length()).map(runs::get).distinct()).containsExactly(1);
        assertThat(mostRunning.get()).isBetween(2, 8);
    }

    @Test
    void aJobThatFailsOrLeavesAnInterruptDoesNotHarmTheNext() throws Exception {
        workers = Workers.relay("test", 1, 10);
        CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
        workers.execute(() -> {
            Thread.currentThread().interrupt();
            throw new AssertionError("expected by the test");
        });
        workers.execute(() -> interrupted.complete(Thread.currentThread().isInterrupted()));
        assertThat(interrupted.get()).isFalse();
    }

    @Test
    void anAdmittedRequestIsResumedThoughNewOnesAreRefused() throws Exception {
        workers = Workers.relay("test", 1, 0);
        CompletableFuture<String> release = new CompletableFuture<>();
        CountDownLatch resumed = new CountDownLatch(1);
        workers.execute(release::join);
        assertThat(workers.offer(() -> {})).isFalse();
        workers.execute(resumed::countDown);
        release.complete("go");
        assertThat(resumed.await(30, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void stoppingInterruptsAJobThatOutlastsThePatience() throws Exception {
        workers = Workers.relay("test", 1, 0);
        CountDownLatch interrupted = new CountDownLatch(1);
        workers.execute(() -> {
            try {
                Thread.sleep(60_000);
            } catch (InterruptedException e) {
                interrupted.countDown();
            }
        });
        await().until(() -> workers.busy() == 1);
        workers.stop(Duration.ofMillis(20));
        assertThat(interrupted.await(30, TimeUnit.SECONDS)).isTrue();
        assertThat(workers.offer(() -> {})).isFalse();
    }
}
