package dev.fairing.tokens.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fairing.shaded.io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * The two forms of tokens.lua. Because of the first line of each, Redis decides before the script begins whether it may
 * write. So a replica or a full Redis never stops it halfway.
 */
final class Script {
    private static final String BODY = read();

    /** A full Redis refuses this one. */
    static final Script USUAL = new Script("#!lua\nlocal full = false\n");
    /** A full Redis runs this one, which itself refuses the requests that need more memory. */
    static final Script WHEN_FULL = new Script("#!lua flags=allow-oom\nlocal full = true\n");

    final byte[] source;
    final String digest;

    private Script(String opening) {
        source = (opening + BODY).getBytes(UTF_8);
        digest = Base16.digest(source);
    }

    private static String read() {
        try (InputStream in = requireNonNull(Script.class.getResourceAsStream("tokens.lua"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
