package dev.fairing.standalone.runtime;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.encoder.EncoderBase;
import java.nio.charset.Charset;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Writes the level, the time in UTC, the logger, the request's id if there is one, and the message. Logback's patterns would do the same, but take long to load. */
final class TextLogEncoder extends EncoderBase<ILoggingEvent> {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss,SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    @Override
    public byte[] encode(ILoggingEvent event) {
        String requestId = event.getMDCPropertyMap().get("requestId");
        String line = (event.getLevel() + " ").substring(0, 5) + " [" + TIME.format(event.getInstant()) + "] "
                + event.getLoggerName() + (requestId == null ? "" : " [" + requestId + "]") + ": "
                + event.getFormattedMessage() + System.lineSeparator();
        return (line + ThrowableProxyUtil.asString(event.getThrowableProxy())).getBytes(Charset.defaultCharset());
    }

    @Override
    public byte[] headerBytes() {
        return new byte[0];
    }

    @Override
    public byte[] footerBytes() {
        return new byte[0];
    }
}
