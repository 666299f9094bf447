package dev.fairing.standalone.runtime.headers;

import jakarta.ws.rs.core.CacheControl;
import jakarta.ws.rs.core.Cookie;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.Link;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.NewCookie;
import jakarta.ws.rs.ext.RuntimeDelegate.HeaderDelegate;
import java.net.URI;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The header delegates by type.
 *
 * <p>{@code Cookie}, {@code EntityTag} and {@code CacheControl} ask for their delegates while they initialise, so
 * nothing that runs when this class initialises may initialise them.
 */
public final class HeaderDelegates {
    // The first match wins, so NewCookie comes before its superclass.
    private static final List<Delegate<?>> ALL = List.of(
            new Delegate<>(MediaType.class, MediaTypeFormat::parse, MediaTypeFormat::print),
            new Delegate<>(Date.class, HttpDateFormat::parse, HttpDateFormat::print),
            new Delegate<>(NewCookie.class, CookieFormat::parseSetCookie, CookieFormat::printSetCookie),
            new Delegate<>(Cookie.class, CookieFormat::parseCookie, CookieFormat::printCookie),
            new Delegate<>(CacheControl.class, CacheControlFormat::parse, CacheControlFormat::print),
            new Delegate<>(EntityTag.class, EntityTagFormat::parse, EntityTagFormat::print),
            new Delegate<>(Link.class, LinkFormat::parse, LinkFormat::print),
            new Delegate<>(Locale.class, LanguageFormat::parse, LanguageFormat::print),
            new Delegate<>(URI.class, text -> URI.create(text.trim()), URI::toASCIIString));

    private HeaderDelegates() {}

    /** The delegate for a type, or null. A subclass gets that of its superclass, which parses to the superclass. */
    @SuppressWarnings("unchecked")
    public static <T> @Nullable HeaderDelegate<T> forType(Class<T> type) {
        for (Delegate<?> delegate : ALL) {
            if (delegate.type().isAssignableFrom(type)) {
                return (HeaderDelegate<T>) delegate;
            }
        }
        return null;
    }

    private record Delegate<T>(Class<T> type, Function<String, T> parser, Function<T, String> printer)
            implements HeaderDelegate<T> {
        @Override
        public T fromString(@Nullable String text) {
            if (text == null) {
                throw new IllegalArgumentException("Cannot parse null as a " + type.getSimpleName());
            }
            return parser.apply(text);
        }

        @Override
        public String toString(@Nullable T value) {
            if (value == null) {
                throw new IllegalArgumentException("Cannot print a null " + type.getSimpleName());
            }
            return printer.apply(value);
        }
    }
}
