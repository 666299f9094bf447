package dev.fairing.requests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.requests.address.Url;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** The requests of a source, as text. */
public final class Requests {
    public static final Url BASE = Url.parse("http://localhost/api?key=1");

    private Requests() {}

    public static Request of(Entry entry, Mix mix, long seed) {
        return entry.maker().make(BASE, mix.values().draw(new SplittableRandom(seed), Map.of("token", "t0k/en")));
    }

    public static String text(Request request) {
        return (request.method() + " " + request.target() + " "
                        + (request.headers().isEmpty() ? "" : request.headers() + " ")
                        + new String(request.body(), UTF_8))
                .strip();
    }

    public static List<String> of(Mix mix) {
        return mix.entries().stream().map(entry -> text(of(entry, mix, 1))).toList();
    }
}
