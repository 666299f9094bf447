package dev.fairing.netty;

import java.time.Duration;

/**
 * What a client may send, and how long it may take.
 *
 * @param maxRequestLine in bytes; past it the answer is 414
 * @param maxHeaders in bytes, all together; past it the answer is 431
 * @param idleTimeout how long a client may keep a connection idle, take over a request's head, or pause in sending a
 *     body or reading a reply
 */
public record HttpLimits(int maxRequestLine, int maxHeaders, Duration idleTimeout) {
    public static final HttpLimits DEFAULT = new HttpLimits(8 * 1024, 16 * 1024, Duration.ofSeconds(30));
}
