package dev.fairing.cache.routes;

import jakarta.ws.rs.core.CacheControl;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.Link;
import jakarta.ws.rs.core.MediaType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.net.URL;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/**
 * The objects in a reply's headers. A response filter may change one in place for a single caller, so a stored reply must
 * not share it with any request.
 */
final class HeaderValues {
    private static final List<Class<?>> CONSTANT = List.of(
            String.class,
            MediaType.class,
            EntityTag.class,
            Link.class,
            Locale.class,
            URI.class,
            URL.class,
            UUID.class,
            Enum.class,
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class);

    private HeaderValues() {}

    /** Whether no change to the value can reach what {@link #copyOf} gives for it. */
    static boolean canCopy(Object value) {
        return CONSTANT.stream().anyMatch(type -> type.isInstance(value))
                || value.getClass().getPackageName().equals("java.time")
                || value instanceof Date
                || value instanceof CacheControl;
    }

    @SuppressWarnings("JavaUtilDate") // JAX-RS gives Last-Modified and Expires this type.
    static Object copyOf(Object value) {
        if (value instanceof CacheControl control) {
            return copyOfControl(control);
        }
        return value instanceof Date date ? date.clone() : value;
    }

    private static CacheControl copyOfControl(CacheControl control) {
        CacheControl copy = new CacheControl();
        copy.setPrivate(control.isPrivate());
        copy.getPrivateFields().addAll(control.getPrivateFields());
        copy.setNoCache(control.isNoCache());
        copy.getNoCacheFields().addAll(control.getNoCacheFields());
        copy.setNoStore(control.isNoStore());
        copy.setNoTransform(control.isNoTransform());
        copy.setMustRevalidate(control.isMustRevalidate());
        copy.setProxyRevalidate(control.isProxyRevalidate());
        copy.setMaxAge(control.getMaxAge());
        copy.setSMaxAge(control.getSMaxAge());
        copy.getCacheExtension().putAll(control.getCacheExtension());
        return copy;
    }
}
