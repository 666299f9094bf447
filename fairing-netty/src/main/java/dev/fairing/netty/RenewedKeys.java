package dev.fairing.netty;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.shaded.io.netty.buffer.ByteBufAllocator;
import dev.fairing.shaded.io.netty.handler.ssl.SslContext;
import dev.fairing.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the TLS engines of a server from files, and reads those again every second once the server is in use. It compares
 * their contents, so a file that is written over, moved into place or reached through a new symbolic link all count.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class RenewedKeys implements Supplier<SSLEngine> {
    private static final Logger LOG = LoggerFactory.getLogger(Tls.class);
    private static final ScheduledExecutorService CHECKS =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("fairing-certificates", true));

    private final List<Path> files;
    private final Supplier<SslContext> loader;
    private final AtomicBoolean watched = new AtomicBoolean();
    private volatile SslContext context;
    /** Only the thread of the checks uses it, after the constructor. */
    private List<ByteBuffer> seen;

    /** @param loader throws an IllegalArgumentException that names the file, if one cannot be used */
    RenewedKeys(List<Path> files, Supplier<SslContext> loader) {
        this.files = files;
        this.loader = loader;
        this.seen = contents();
        this.context = loader.get();
    }

    /** The checks end when no server or setting holds these keys any more. */
    private static void checkLater(WeakReference<RenewedKeys> reference) {
        CHECKS.schedule(
                () -> {
                    RenewedKeys keys = reference.get();
                    if (keys != null) {
                        checkLater(reference);
                        keys.check();
                    }
                },
                1,
                SECONDS);
    }

    /** A file that cannot be read counts as empty here. The loader says what is wrong with it. */
    private List<ByteBuffer> contents() {
        List<ByteBuffer> contents = new ArrayList<>();
        for (Path file : files) {
            try {
                contents.add(ByteBuffer.wrap(Files.isRegularFile(file) ? Files.readAllBytes(file) : new byte[0]));
            } catch (IOException e) {
                contents.add(ByteBuffer.allocate(0));
            }
        }
        return contents;
    }

    private void check() {
        List<ByteBuffer> now = contents();
        if (!now.equals(seen)) {
            seen = now;
            try {
                context = loader.get();
                LOG.info("New connections use the changed TLS files {}", files);
            } catch (RuntimeException e) {
                LOG.warn("The TLS files have changed, but the earlier ones stay in use: {}", e.getMessage());
            }
        }
    }

    /** Starts the checks. Keys that were only a step towards others, as before client certificates are added, never get here. */
    void watch() {
        if (watched.compareAndSet(false, true)) {
            checkLater(new WeakReference<>(this));
        }
    }

    @Override
    public SSLEngine get() {
        return context.newEngine(ByteBufAllocator.DEFAULT);
    }
}
