package dev.fairing.dropwizard.logging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeAndTimeBasedRollingPolicy;
import ch.qos.logback.core.util.FileSize;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Logback's own appenders, with and without batching. */
class BatchingQueueTest {
    @TempDir
    Path folder;

    private final LoggerContext context = new LoggerContext();

    @BeforeEach
    void start() {
        context.setMDCAdapter(new LogbackMDCAdapter());
    }

    @AfterEach
    void stop() {
        context.stop();
    }

    private Logger loggerTo(OutputStreamAppender<ILoggingEvent> destination, String name, boolean batched) {
        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setContext(context);
        encoder.setPattern("%level %msg%n");
        encoder.start();
        destination.setContext(context);
        destination.setEncoder(encoder);
        destination.start();
        AsyncAppender async = new AsyncAppender();
        async.setContext(context);
        async.setDiscardingThreshold(0);
        async.setMaxFlushTime(20_000);
        async.addAppender(destination);
        async.start();
        Logger logger = context.getLogger(name);
        logger.addAppender(async);
        if (batched) {
            requireNonNull(LogBatching.queueOf(async)).batch(true);
        }
        return logger;
    }

    private Logger rollingLogger(String name, boolean batched) {
        RollingFileAppender<ILoggingEvent> file = new RollingFileAppender<>();
        file.setFile(folder.resolve(name + "/now.log").toString());
        SizeAndTimeBasedRollingPolicy<ILoggingEvent> archives = new SizeAndTimeBasedRollingPolicy<>();
        archives.setContext(context);
        archives.setParent(file);
        archives.setMaxFileSize(new FileSize(20_000));
        archives.setFileNamePattern(folder.resolve(name + "/%d{yyyy-MM}-%i.log").toString());
        archives.start();
        file.setRollingPolicy(archives);
        return loggerTo(file, name, batched);
    }

    private Map<String, String> filesOf(String name) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (DirectoryStream<Path> all = Files.newDirectoryStream(folder.resolve(name))) {
            for (Path file : all) {
                files.put(file.getFileName().toString(), Files.readString(file));
            }
        }
        return files;
    }

    @Test
    void theFilesHaveTheSameBytesAsWithoutIt() throws IOException {
        for (boolean batched : List.of(false, true)) {
            Logger logger = rollingLogger("log-" + batched, batched);
            Random random = new Random(1);
            for (int line = 0; line < 3000; line++) {
                logger.atLevel(random.nextInt(100) == 0 ? org.slf4j.event.Level.WARN : org.slf4j.event.Level.INFO)
                        .log("{} {}", line, "x".repeat(random.nextInt(100)));
            }
        }
        context.stop();

        assertThat(filesOf("log-true")).hasSizeGreaterThan(5).isEqualTo(filesOf("log-false"));
    }

    @Test
    void everyLineOfManyThreadsArrivesOnceAndInItsOrderWithoutAStopAndInFewWrites() {
        AtomicInteger writes = new AtomicInteger();
        ByteArrayOutputStream console = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                writes.incrementAndGet();
                super.write(bytes, offset, length);
            }
        };
        Logger logger = loggerTo(
                new ConsoleAppender<>() {
                    @Override
                    public void start() {
                        super.start();
                        setOutputStream(console);
                    }
                },
                "console",
                true);

        IntStream.range(0, 4)
                .parallel()
                .forEach(thread -> IntStream.range(0, 5001).forEach(line -> logger.info("{} {}", thread, line)));

        await().until(() -> console.toString(UTF_8).lines().count() == 4 * 5001);
        for (int thread = 0; thread < 4; thread++) {
            String start = "INFO " + thread + " ";
            assertThat(console.toString(UTF_8)
                            .lines()
                            .filter(line -> line.startsWith(start))
                            .toList())
                    .isEqualTo(IntStream.range(0, 5001)
                            .mapToObj(line -> start + line)
                            .toList());
        }
        assertThat(writes).hasValueLessThan(4 * 5001 / 4);
    }
}
