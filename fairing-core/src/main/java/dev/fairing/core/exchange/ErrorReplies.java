package dev.fairing.core.exchange;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;

/** The JSON errors that are sent when no provider can be asked: by a transport, or after a mapper has failed. */
public final class ErrorReplies {
    private ErrorReplies() {}

    /** Ends the exchange with an error. The message is Fairing's own text, which needs no escaping in JSON. */
    public static void send(Exchange exchange, int status, String message) {
        byte[] body = body(status, message);
        exchange.send(ResponseHead.of(status, "Content-Type", "application/json"), body, body.length);
    }

    /** The JSON of an error, for a message that needs no escaping or has had it. */
    public static byte[] body(int status, String message) {
        return ("{\"code\":" + status + ",\"message\":\"" + message + "\"}").getBytes(UTF_8);
    }

    /** Logs a failure under a fresh id, and returns the message that gives a client this id and no detail. */
    public static String logUnexpected(Logger log, Throwable failure) {
        String id = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        log.error("Error handling a request: {}", id, failure);
        return "There was an error processing your request. It has been logged (ID " + id + ").";
    }
}
