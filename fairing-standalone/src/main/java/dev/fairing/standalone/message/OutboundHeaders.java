package dev.fairing.standalone.message;

import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Link;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.NewCookie;
import jakarta.ws.rs.ext.RuntimeDelegate;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Typed views of a response's headers, whose values may be objects or their text. Text that does not parse as the type
 * asked for gives a {@link ProcessingException} that names the header.
 */
public final class OutboundHeaders {
    private OutboundHeaders() {}

    /** A live view of the headers as text. */
    public static MultivaluedMap<String, String> stringHeaders(MultivaluedMap<String, Object> headers) {
        return new StringHeaders(headers);
    }

    /** The values joined by commas, or null if there is no such header. */
    public static @Nullable String headerString(MultivaluedMap<String, Object> headers, String name) {
        List<String> texts = stringHeaders(headers).get(name);
        return texts == null ? null : String.join(",", texts);
    }

    public static @Nullable MediaType mediaType(MultivaluedMap<String, Object> headers) {
        return first(headers, HttpHeaders.CONTENT_TYPE, MediaType.class);
    }

    public static @Nullable Locale language(MultivaluedMap<String, Object> headers) {
        return first(headers, HttpHeaders.CONTENT_LANGUAGE, Locale.class);
    }

    /** The Content-Length, or -1 if it is absent, is not a length, or does not fit an int. */
    public static int length(MultivaluedMap<String, Object> headers) {
        Object value = headers.getFirst(HttpHeaders.CONTENT_LENGTH);
        try {
            return value == null
                    ? -1
                    : Math.max(-1, Integer.parseInt(HeaderValues.toText(value).trim()));
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    /** The methods in the Allow header, in upper case. */
    public static Set<String> allowedMethods(MultivaluedMap<String, Object> headers) {
        Set<String> methods = new LinkedHashSet<>();
        for (Object value : all(headers, HttpHeaders.ALLOW)) {
            for (String method : members(HeaderValues.toText(value))) {
                methods.add(method.toUpperCase(Locale.ROOT));
            }
        }
        return Collections.unmodifiableSet(methods);
    }

    /** The cookies by name. Of two with one name, the later is kept. */
    public static Map<String, NewCookie> cookies(MultivaluedMap<String, Object> headers) {
        Map<String, NewCookie> cookies = new LinkedHashMap<>();
        for (Object value : all(headers, HttpHeaders.SET_COOKIE)) {
            NewCookie cookie = convert(HttpHeaders.SET_COOKIE, value, NewCookie.class);
            cookies.put(cookie.getName(), cookie);
        }
        return Collections.unmodifiableMap(cookies);
    }

    public static @Nullable EntityTag entityTag(MultivaluedMap<String, Object> headers) {
        return first(headers, HttpHeaders.ETAG, EntityTag.class);
    }

    public static @Nullable Date date(MultivaluedMap<String, Object> headers) {
        return first(headers, HttpHeaders.DATE, Date.class);
    }

    public static @Nullable Date lastModified(MultivaluedMap<String, Object> headers) {
        return first(headers, HttpHeaders.LAST_MODIFIED, Date.class);
    }

    /** The Location as it was set, relative or not. */
    public static @Nullable URI location(MultivaluedMap<String, Object> headers) {
        return first(headers, HttpHeaders.LOCATION, URI.class);
    }

    public static Set<Link> links(MultivaluedMap<String, Object> headers) {
        Set<Link> links = new LinkedHashSet<>();
        for (Object value : all(headers, HttpHeaders.LINK)) {
            if (value instanceof Link link) {
                links.add(link);
            } else {
                for (String member : members(HeaderValues.toText(value))) {
                    links.add(convert(HttpHeaders.LINK, member, Link.class));
                }
            }
        }
        return Collections.unmodifiableSet(links);
    }

    /** The first link that has this among its relations. */
    public static @Nullable Link link(MultivaluedMap<String, Object> headers, String relation) {
        for (Link link : links(headers)) {
            if (link.getRels().contains(relation)) {
                return link;
            }
        }
        return null;
    }

    public static Link.@Nullable Builder linkBuilder(MultivaluedMap<String, Object> headers, String relation) {
        Link link = link(headers, relation);
        return link == null ? null : Link.fromLink(link);
    }

    private static List<Object> all(MultivaluedMap<String, Object> headers, String name) {
        return headers.getOrDefault(name, List.of());
    }

    private static <T> @Nullable T first(MultivaluedMap<String, Object> headers, String name, Class<T> type) {
        Object value = headers.getFirst(name);
        return value == null ? null : convert(name, value, type);
    }

    private static <T> T convert(String name, Object value, Class<T> type) {
        if (type.isInstance(value)) {
            return type.cast(value);
        }
        try {
            return RuntimeDelegate.getInstance().createHeaderDelegate(type).fromString(HeaderValues.toText(value));
        } catch (IllegalArgumentException e) {
            throw new ProcessingException("The response's " + name + " header is malformed: " + e.getMessage(), e);
        }
    }

    /** Splits a list at the commas that lie outside quotes and angle brackets, and drops empty members. */
    private static List<String> members(String list) {
        List<String> members = new ArrayList<>();
        int start = 0;
        char closer = 0;
        for (int i = 0; i < list.length(); i++) {
            char c = list.charAt(i);
            if (closer == '"' && c == '\\') {
                i++;
            } else if (closer != 0) {
                closer = c == closer ? 0 : closer;
            } else if (c == '"' || c == '<') {
                closer = c == '<' ? '>' : '"';
            } else if (c == ',') {
                members.add(list.substring(start, i).trim());
                start = i + 1;
            }
        }
        members.add(list.substring(start).trim());
        members.removeIf(String::isEmpty);
        return members;
    }
}
