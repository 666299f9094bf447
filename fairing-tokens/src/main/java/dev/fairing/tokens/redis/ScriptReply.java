package dev.fairing.tokens.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;

/**
 * What tokens.lua says of a stock after a call.
 *
 * @param halted whether the stock has lost changes, and grants nothing
 * @param wrote whether the call has changed anything in Redis
 * @param serial a number that grows with each change of the stock, or 0 if it has none
 * @param writtenIn the epoch in which the stock got that serial
 * @param epoch the one in which the call ran
 */
record ScriptReply(boolean halted, boolean wrote, long serial, String writtenIn, String epoch, ByteBuffer records) {
    static ScriptReply of(byte[] bytes, String epoch) {
        ByteBuffer reply = ByteBuffer.wrap(bytes);
        int flags = reply.get();
        long serial = (long) reply.getDouble();
        int start = reply.position();
        int end = start;
        while (bytes[end] != 0) {
            end++;
        }
        return new ScriptReply(
                (flags & 1) != 0,
                (flags & 2) != 0,
                serial,
                new String(bytes, start, end - start, US_ASCII),
                epoch,
                reply.position(end + 1));
    }
}
