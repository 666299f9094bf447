package dev.fairing.bench.harness;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Semaphore;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;
import org.redisson.Redisson;
import org.redisson.api.RSemaphore;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Redisson's semaphore, called from this process with no server between. */
@SuppressWarnings("FutureReturnValueIgnored")
final class RedissonTaker implements Taker {
    static final String KEY = "redisson";

    private final RedissonClient client;
    private final RSemaphore stock;

    RedissonTaker(String redis) {
        Config config = new Config().setNettyThreads(1);
        config.useSingleServer().setAddress(redis).setTimeout(60_000);
        client = Redisson.create(config);
        stock = client.getSemaphore(KEY);
    }

    @Override
    public String title() {
        return "Redisson's `RSemaphore`, called directly";
    }

    @Override
    public long pid() {
        return ProcessHandle.current().pid();
    }

    @Override
    public String count() {
        return "GET " + KEY;
    }

    @Override
    public Turn take(int inFlight, int seconds) throws InterruptedException {
        Histogram nanos = new ConcurrentHistogram(3);
        Semaphore ended = new Semaphore(0);
        long start = System.nanoTime();
        for (int i = 0; i < inFlight; i++) {
            next(start + SECONDS.toNanos(seconds), nanos, ended);
        }
        ended.acquire(inFlight);
        return new Turn(
                nanos.getTotalCount(),
                (double) (System.nanoTime() - start) / 1e9,
                (double) nanos.getValueAtPercentile(50) / 1e3);
    }

    private void next(long until, Histogram nanos, Semaphore ended) {
        long sent = System.nanoTime();
        stock.tryAcquireAsync().whenComplete((taken, failure) -> {
            long now = System.nanoTime();
            if (failure == null && taken) {
                nanos.recordValue(now - sent);
            }
            if (now - until < 0) {
                next(until, nanos, ended);
            } else {
                ended.release();
            }
        });
    }

    @Override
    public void close() {
        client.shutdown();
    }
}
