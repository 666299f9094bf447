package dev.fairing.netty.accesslog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class AccessLogTest {
    private final MemorySink sink = new MemorySink();
    private final Logger logger = (Logger) LoggerFactory.getLogger(AccessLog.class);
    private final ListAppender<ILoggingEvent> messages = new ListAppender<>();

    @BeforeEach
    void captureMessages() {
        messages.start();
        logger.addAppender(messages);
        logger.setAdditive(false);
    }

    @AfterEach
    void releaseMessages() {
        logger.detachAppender(messages);
        logger.setAdditive(true);
    }

    @Test
    void aLoneLineArrivesWithoutAClose() {
        try (AccessLog log = AccessLog.open(options(sink))) {
            log.onFinished(new FakeExchange("/a"));
            await().until(() -> sink.lines().equals(List.of("/a")));
            assertThat(log.fault()).isEmpty();
        }
        assertThat(sink.closed).isTrue();
    }

    @Test
    void aSlowSinkGetsEveryLineOfManyProducersOnceAndInWholeLines() throws InterruptedException {
        AtomicBoolean torn = new AtomicBoolean();
        AccessLog log = AccessLog.open(options(lines -> {
            LockSupport.parkNanos(1_000_000);
            torn.compareAndSet(false, lines.get(lines.limit() - 1) != '\n');
            return sink.write(lines);
        }));
        join(produce(log, 16, 1_250));
        log.close();

        assertComplete(16, 1_250);
        assertThat(torn).isFalse();
        assertThat(log.droppedLines()).isZero();
    }

    @Test
    void shortWritesAndFailuresAtAnyByteTearAndRepeatNothing() throws InterruptedException {
        Random random = new Random(4);
        AccessLog log = AccessLog.open(options(lines -> {
            ByteBuffer part = lines.slice(lines.position(), 1 + random.nextInt(lines.remaining()));
            lines.position(lines.position() + sink.write(part));
            return switch (random.nextInt(8)) {
                case 0 -> throw new IOException("checked");
                case 1 -> throw new IllegalStateException("unchecked");
                case 2 -> throw new LinkageError("error");
                default -> part.position();
            };
        }));
        join(produce(log, 8, 2_000));
        log.close();
        assertComplete(8, 2_000);
    }

    @Test
    void aFullDiskIsAFaultThatHoldsRequestsUntilThereIsSpace() throws InterruptedException {
        sink.setSpace(103);
        try (AccessLog log = AccessLog.open(options(sink))) {
            List<Thread> producers = produce(log, 2, 1_000);
            awaitBlocked(log, producers);
            assertThat(log.fault().orElseThrow()).contains("No space left on device");

            sink.setSpace(Integer.MAX_VALUE);
            join(producers);
            assertThat(log.fault()).isEmpty();
        }
        assertComplete(2, 1_000);
    }

    @Test
    void closeWritesTheLinesOfRequestsThatAreStillWaitingEvenIfInterrupted() throws InterruptedException {
        sink.setSpace(0);
        AccessLog log = AccessLog.open(options(sink).bufferSize(1));
        log.onFinished(new FakeExchange("/first"));
        log.onFinished(new FakeExchange("/second"));
        List<Thread> producers = produce(log, 4, 1);
        awaitBlocked(log, producers);
        producers.get(0).interrupt();
        Thread closer = new Thread(log::close);
        closer.start();
        awaitBlocked(log, List.of(closer));
        closer.interrupt();

        sink.setSpace(Integer.MAX_VALUE);
        closer.join();
        assertThat(sink.lines()).containsExactlyInAnyOrder("/first", "/second", "/0/0", "/1/0", "/2/0", "/3/0");
    }

    @Test
    void droppingNeverWaitsAndCountsWhatItDrops() throws InterruptedException {
        sink.setSpace(0);
        AccessLog log = AccessLog.open(options(sink).dropWhenFull(true));
        join(produce(log, 4, 1_000));
        sink.setSpace(Integer.MAX_VALUE);
        log.close();

        assertThat(log.droppedLines())
                .isPositive()
                .isEqualTo(4_000 - sink.lines().size());
        assertThat(sink.lines()).doesNotHaveDuplicates();
    }

    @Test
    void aDeadlineFreesRequestsThatAreAlreadyWaiting() throws InterruptedException {
        sink.setSpace(0);
        AccessLog log = AccessLog.open(options(sink));
        List<Thread> producers = produce(log, 4, 1_000);
        awaitBlocked(log, producers);

        log.stopWaitingAfter(Duration.ofMillis(20));
        log.stopWaitingAfter(Duration.ofSeconds(Long.MAX_VALUE));
        join(producers);
        sink.setSpace(Integer.MAX_VALUE);
        log.close();
        assertThat(log.droppedLines())
                .isPositive()
                .isEqualTo(4_000 - sink.lines().size());
    }

    @Test
    void closeGivesUpOnABrokenSinkAndReportsTheLoss() throws InterruptedException {
        sink.setSpace(0);
        AccessLog log = AccessLog.open(options(sink).bufferSize(1).closeTimeout(Duration.ofMillis(100)));
        List<Thread> producers = produce(log, 5, 1);
        awaitBlocked(log, producers);

        log.close();
        join(producers);
        assertThat(log.droppedLines()).isEqualTo(5);
        await().until(() -> sink.closed);
        await().untilAsserted(() -> assertThat(List.copyOf(messages.list))
                .anySatisfy(event -> assertThat(event.getFormattedMessage()).contains("5 lines lost", "No space")));
    }

    @Test
    void aSinkThatHangsIsAFaultAndDoesNotHangClose() {
        Semaphore gate = new Semaphore(0);
        AccessLog log = AccessLog.open(options(lines -> {
                    gate.acquireUninterruptibly();
                    return 0;
                })
                .closeTimeout(Duration.ofMillis(100)));
        log.onFinished(new FakeExchange("/a"));
        await().atMost(Duration.ofSeconds(30)).until(() -> log.fault().isPresent());

        log.close();
        gate.release();
        assertThat(log.droppedLines()).isOne();
    }

    @Test
    void everyLineThatRacesWithCloseIsWrittenOrCounted() throws InterruptedException {
        for (int round = 0; round < 30; round++) {
            MemorySink raced = new MemorySink();
            AccessLog log = AccessLog.open(options(raced).bufferSize(64));
            List<Thread> producers = produce(log, 4, 300);
            log.close();
            join(producers);
            assertThat(raced.lines().size() + log.droppedLines()).isEqualTo(1_200);
        }
    }

    @Test
    void aLineLongerThanTheBufferIsWrittenWhole() {
        String longPath = "/" + "x".repeat(100_000);
        try (AccessLog log = AccessLog.open(options(sink))) {
            List.of("/a", longPath, "/b", longPath).forEach(path -> log.onFinished(new FakeExchange(path)));
        }
        assertThat(sink.lines()).containsExactly("/a", longPath, "/b", longPath);
    }

    @Test
    void anExchangeThatThrowsLeavesNoHalfLine() {
        try (AccessLog log = AccessLog.open(options(sink).pattern("%U %u"))) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> log.onFinished(new FakeExchange("/bad") {
                        @Override
                        public String user() {
                            throw new IllegalStateException();
                        }
                    }));
            log.onFinished(new FakeExchange("/good"));
            assertThat(log.droppedLines()).isOne();
        }
        assertThat(sink.lines()).containsExactly("/good -");
    }

    @Test
    void anErrorThatStandardOutputHidesIsAFaultAndItsLinesAreCountedNotRepeated() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(bytes, false, UTF_8);
        AccessLog log = AccessLog.open(
                AccessLogOptions.to(new StandardOutput(() -> out)).pattern("%U"));
        log.onFinished(new FakeExchange("/a"));
        await().until(() -> bytes.size() > 0);

        out.close();
        log.onFinished(new FakeExchange("/b"));
        log.onFinished(new FakeExchange("/c"));
        log.close();
        assertThat(bytes.toString(UTF_8).lines()).containsExactly("/a");
        assertThat(log.fault().orElseThrow()).contains("standard output");
        assertThat(log.droppedLines()).isEqualTo(2);
    }

    @Test
    void otherWritersToStandardOutputNeverLandInsideALine() throws InterruptedException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(bytes, false, UTF_8) {
            @Override
            public void write(byte[] lines, int offset, int length) {
                super.write(lines, offset, length);
                byte[] other = "application\n".getBytes(UTF_8);
                super.write(other, 0, other.length);
            }
        };
        try (AccessLog log = AccessLog.open(
                AccessLogOptions.to(new StandardOutput(() -> out)).pattern("%U"))) {
            join(produce(log, 1, 30_000));
        }
        assertThat(bytes.toString(UTF_8)
                        .lines()
                        .filter(line -> !line.equals("application"))
                        .toList())
                .isEqualTo(paths(0, 30_000));
    }

    @Test
    void aBadSettingIsNamedWithItsValue() {
        AccessLogOptions file = AccessLogOptions.toFile(Path.of("access.log"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> file.bufferSize(0))
                .withMessageContaining("bufferSize is 0");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> file.maxFileSize(-1))
                .withMessageContaining("maxFileSize is -1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> file.archivedFileCount(0))
                .withMessageContaining("archivedFileCount is 0");
        assertThatIllegalStateException()
                .isThrownBy(() -> AccessLogOptions.toStandardOutput().maxFileSize(1))
                .withMessageContaining("only to a file");
    }

    private static AccessLogOptions options(LogSink sink) {
        return AccessLogOptions.toSink(sink).pattern("%U").bufferSize(1024);
    }

    private static List<Thread> produce(AccessLog log, int threads, int linesEach) {
        List<Thread> producers = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            List<String> paths = paths(i, linesEach);
            producers.add(new Thread(() -> paths.forEach(path -> log.onFinished(new FakeExchange(path)))));
        }
        producers.forEach(Thread::start);
        return producers;
    }

    private static List<String> paths(int producer, int count) {
        return IntStream.range(0, count).mapToObj(i -> "/" + producer + "/" + i).toList();
    }

    private void assertComplete(int threads, int linesEach) {
        List<String> lines = sink.lines();
        assertThat(lines).hasSize(threads * linesEach);
        for (int i = 0; i < threads; i++) {
            String prefix = "/" + i + "/";
            assertThat(lines.stream().filter(line -> line.startsWith(prefix)).toList())
                    .isEqualTo(paths(i, linesEach));
        }
    }

    private static void awaitBlocked(AccessLog log, List<Thread> threads) {
        await().until(() -> log.fault().isPresent()
                && threads.stream().allMatch(each -> !each.isAlive() || each.getState() == Thread.State.TIMED_WAITING));
        assertThat(threads).anyMatch(Thread::isAlive);
    }

    private static void join(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
