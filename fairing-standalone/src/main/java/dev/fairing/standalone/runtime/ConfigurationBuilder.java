package dev.fairing.standalone.runtime;

import jakarta.ws.rs.SeBootstrap;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Collects the properties of an {@code SeBootstrap} start. It keeps any name and, as the API asks, checks no value. */
final class ConfigurationBuilder implements SeBootstrap.Configuration.Builder {
    private static final Map<String, Class<?>> TYPES = Map.of(
            SeBootstrap.Configuration.PROTOCOL, String.class,
            SeBootstrap.Configuration.HOST, String.class,
            SeBootstrap.Configuration.PORT, Integer.class,
            SeBootstrap.Configuration.ROOT_PATH, String.class,
            SeBootstrap.Configuration.SSL_CONTEXT, SSLContext.class,
            SeBootstrap.Configuration.SSL_CLIENT_AUTHENTICATION,
                    SeBootstrap.Configuration.SSLClientAuthentication.class);

    private final Map<String, Object> properties = new HashMap<>();

    @Override
    public SeBootstrap.Configuration build() {
        return new Snapshot(Map.copyOf(properties));
    }

    @Override
    public ConfigurationBuilder property(String name, @Nullable Object value) {
        if (value == null) {
            properties.remove(name);
        } else {
            properties.put(name, value);
        }
        return this;
    }

    @Override
    @SuppressWarnings("unchecked") // The API has one type variable stand for the type of each property in turn.
    public <T> ConfigurationBuilder from(BiFunction<String, Class<T>, Optional<T>> provider) {
        TYPES.forEach((name, type) -> provider.apply(name, (Class<T>) type).ifPresent(value -> property(name, value)));
        return this;
    }

    private record Snapshot(Map<String, Object> properties) implements SeBootstrap.Configuration {
        @Override
        public @Nullable Object property(String name) {
            Object value = properties.get(name);
            if (value != null) {
                return value;
            }
            return switch (name) {
                case PROTOCOL -> "HTTP";
                case HOST -> "localhost";
                case PORT -> DEFAULT_PORT;
                case ROOT_PATH -> "/";
                case SSL_CONTEXT -> defaultSslContext();
                case SSL_CLIENT_AUTHENTICATION -> SSLClientAuthentication.NONE;
                default -> null;
            };
        }

        /** Asked for late, because loading the trust store would slow the start of a plain HTTP server. */
        private static SSLContext defaultSslContext() {
            try {
                return SSLContext.getDefault();
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException("The JVM has no default SSLContext; set " + SSL_CONTEXT, e);
            }
        }
    }
}
