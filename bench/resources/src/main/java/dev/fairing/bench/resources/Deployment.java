package dev.fairing.bench.resources;

import java.util.Map;
import java.util.Optional;

/**
 * What the servers of the case "deployed" have in common. The login only looks the token up, since checking a signature
 * would cost the same on each, and more than all the rest.
 */
public final class Deployment {
    public static final String ORIGIN = "https://shop.example";
    public static final String TOKEN = "0123456789abcdef0123456789abcdef";
    public static final String ROLE = "customer";

    private static final Map<String, String> USERS = Map.of(TOKEN, "ada");

    private Deployment() {}

    public static Optional<String> userOf(String token) {
        return Optional.ofNullable(USERS.get(token));
    }
}
