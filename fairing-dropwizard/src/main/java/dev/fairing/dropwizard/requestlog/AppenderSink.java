package dev.fairing.dropwizard.requestlog;

import ch.qos.logback.access.common.spi.IAccessEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.FileAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.EncoderBase;
import dev.fairing.netty.accesslog.LogSink;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;

/**
 * Passes batches of finished lines through a Logback appender as single events, so that its files, their rotation,
 * compression and retention are exactly those of stock Dropwizard.
 */
final class AppenderSink extends EncoderBase<IAccessEvent> implements LogSink {
    /** Logback rolls a file between events, so this is by how much one may pass its {@code maxFileSize}. */
    private static final int FILE_EVENT_SIZE = 8 * 1024;

    private static final int CONSOLE_EVENT_SIZE = 64 * 1024;

    private static final byte[] NOTHING = {};

    private final OutputStreamAppender<IAccessEvent> appender;
    private final int eventSize;
    private final IAccessEvent event;
    private byte[] lines = NOTHING;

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
    public int write(ByteBuffer batch) {
        int taken = batch.remaining();
        while (batch.hasRemaining()) {
            int end = Math.min(batch.position() + eventSize, batch.limit());
            while (end < batch.limit() && batch.get(end - 1) != '\n') {
                end++;
            }
            lines = new byte[end - batch.position()];
            batch.get(lines);
            appender.doAppend(event);
        }
        return taken;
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
