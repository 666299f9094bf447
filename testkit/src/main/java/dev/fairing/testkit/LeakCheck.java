package dev.fairing.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.shaded.io.netty.buffer.ByteBufAllocator;
import dev.fairing.shaded.io.netty.buffer.ByteBufUtil;
import dev.fairing.shaded.io.netty.util.ResourceLeakDetector;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a test class that has leaked one of Netty's buffers. JUnit finds it by its service file, for every class. */
public final class LeakCheck implements BeforeAllCallback, AfterAllCallback {
    private static final Queue<String> LEAKS = new ConcurrentLinkedQueue<>();

    @Override
    public void beforeAll(ExtensionContext context) {
        ByteBufUtil.setLeakListener((type, records) -> LEAKS.add(records));
    }

    @Override
    public void afterAll(ExtensionContext context) throws InterruptedException {
        assertThat(ResourceLeakDetector.getLevel()).isEqualTo(ResourceLeakDetector.Level.PARANOID);
        // A leak is reported when a buffer is allocated after the leaked one has been collected.
        System.gc();
        Thread.sleep(20);
        ByteBufAllocator.DEFAULT.ioBuffer().release();
        List<String> found = List.copyOf(LEAKS);
        LEAKS.clear();
        assertThat(found).as("leaked buffers").isEmpty();
    }
}
