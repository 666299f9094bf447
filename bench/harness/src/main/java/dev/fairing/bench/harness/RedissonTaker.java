package dev.fairing.bench.harness;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.testkit.Redis;
import java.util.List;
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
    static final String TITLE = "Redisson's `RSemaphore`, called directly";
    private static final String KEY = "redisson";

    private final RedissonClient client;
    private final RSemaphore stock;

    private final Redis redis;

    RedissonTaker(Redis redis) {
        this.redis = redis;
        redis.call("SET " + KEY + " " + STOCK);
        Config config = new Config().setNettyThreads(1);
        config.useSingleServer().setAddress(redis.uri()).setTimeout(60_000);
        client = Redisson.create(config);
        stock = client.getSemaphore(KEY);
    }

    @Override
    public String title() {
        return TITLE;
    }

    @Override
    public long pid() {
        return ProcessHandle.current().pid();
    }

    @Override
    public List<Redis> stores() {
        return List.of(redis);
    }

    @Override
    public long taken() {
        return Taker.takenFrom(redis, KEY);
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
