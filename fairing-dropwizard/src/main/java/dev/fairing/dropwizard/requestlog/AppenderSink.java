package dev.fairing.dropwizard.requestlog;

import ch.qos.logback.access.common.spi.IAccessEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.FileAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.EncoderBase;
import ch.qos.logback.core.recovery.RecoveryListener;
import ch.qos.logback.core.recovery.ResilientOutputStreamBase;
import dev.fairing.netty.accesslog.LogSink;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Passes batches of finished lines through a Logback appender as single events, so that its files, their rotation,
 * compression and retention are exactly those of stock Dropwizard.
 */
final class AppenderSink extends EncoderBase<IAccessEvent> implements LogSink, RecoveryListener {
    /** Logback rolls a file between events, so this is by how much one may pass its {@code maxFileSize}. */
    private static final int FILE_EVENT_SIZE = 8 * 1024;

    private static final int CONSOLE_EVENT_SIZE = 64 * 1024;

    private static final byte[] NOTHING = {};

    private final OutputStreamAppender<IAccessEvent> appender;
    private final int eventSize;
    private final IAccessEvent event;
    private byte[] lines = NOTHING;
    private @Nullable OutputStream watched;
    private volatile @Nullable IOException failure;

    AppenderSink(OutputStreamAppender<IAccessEvent> appender) {
        this.appender = appender;
        this.eventSize = appender instanceof ConsoleAppender ? CONSOLE_EVENT_SIZE : FILE_EVENT_SIZE;
        // The appender asks it for nothing but to prepare itself.
        this.event = (IAccessEvent) Proxy.newProxyInstance(
                IAccessEvent.class.getClassLoader(),
                new Class<?>[] {IAccessEvent.class},
                (proxy, method, arguments) -> null);
    }

    void attach() {
        appender.clearAllFilters();
        appender.setEncoder(this);
    }

    @Override
    public int write(ByteBuffer batch) throws IOException {
        int taken = batch.remaining();
        while (batch.hasRemaining()) {
            int end = Math.min(batch.position() + eventSize, batch.limit());
            while (end < batch.limit() && batch.get(end - 1) != '\n') {
                end++;
            }
            lines = new byte[end - batch.position()];
            batch.get(lines);
            watchFile();
            // The write that makes Logback open the file again is dropped too.
            IOException earlier = failure;
            appender.doAppend(event);
            IOException unwritten = earlier == null ? failure : earlier;
            if (unwritten != null) {
                throw new UnconfirmedWrite(unwritten.toString());
            }
        }
        return taken;
    }

    /** Logback tells only a listener that a file cannot be written, and drops what it is given until it can again. */
    private void watchFile() {
        if (appender.getOutputStream() instanceof ResilientOutputStreamBase file && !file.equals(watched)) {
            watched = file;
            failure = null;
            file.addRecoveryListener(this);
        }
    }

    @Override
    public void newFailure(IOException cause) {
        failure = cause;
    }

    @Override
    public void recoveryOccured() {
        failure = null;
    }

    @Override
    public byte[] encode(IAccessEvent unused) {
        return lines;
    }

    @Override
    public byte[] headerBytes() {
        return NOTHING;
    }

    @Override
    public byte[] footerBytes() {
        return NOTHING;
    }

    /** The destination, as a health check names it. */
    @Override
    public String toString() {
        if (appender instanceof FileAppender<IAccessEvent> file) {
            return file.getFile();
        }
        return appender instanceof ConsoleAppender<IAccessEvent> console ? console.getTarget() : appender.getName();
    }
}
