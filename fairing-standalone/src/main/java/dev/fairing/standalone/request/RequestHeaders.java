package dev.fairing.standalone.request;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.routing.HeaderLists;
import dev.fairing.core.routing.MediaTypes;
import dev.fairing.standalone.message.HeaderMap;
import dev.fairing.standalone.routing.Accept;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.core.Cookie;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.RuntimeDelegate;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The request's headers: one map, which filters may change, and typed views of it. A malformed one is a 400. */
public final class RequestHeaders implements HttpHeaders {
    private final MultivaluedMap<String, String> map = new HeaderMap<>();

    RequestHeaders(Exchange exchange) {
        exchange.forEachHeader(map::add);
    }

    MultivaluedMap<String, String> mutable() {
        return map;
    }

    List<String> lines(String name) {
        return map.getOrDefault(name, List.of());
    }

    @Override
    public @Nullable List<String> getRequestHeader(String name) {
        return map.containsKey(name) ? Collections.unmodifiableList(lines(name)) : null;
    }

    @Override
    public @Nullable String getHeaderString(String name) {
        return map.containsKey(name) ? String.join(",", lines(name)) : null;
    }

    @Override
    public MultivaluedMap<String, String> getRequestHeaders() {
        return RequestUri.readOnly(new HeaderMap<>(map));
    }

    @Override
    public List<MediaType> getAcceptableMediaTypes() {
        return Accept.parse(getHeaderString(ACCEPT)).types();
    }

    @Override
    public List<Locale> getAcceptableLanguages() {
        return acceptable(ACCEPT_LANGUAGE).stream()
                .map(tag -> tag.equals("*") ? new Locale("*") : Locale.forLanguageTag(tag))
                .toList();
    }

    /** The elements of a header such as Accept-Language, most wanted first. Without the header, anything is. */
    List<String> acceptable(String name) {
        record Wish(String value, int weight) {}
        List<Wish> wishes = parse(
                name,
                header -> HeaderLists.split(header).stream()
                        .map(element -> element.split(";\\s*[qQ]=", 2))
                        .map(parts -> new Wish(
                                parts[0].trim(), MediaTypes.weight(parts.length == 1 ? null : parts[1].trim())))
                        .toList());
        return wishes == null || wishes.isEmpty()
                ? List.of("*")
                : wishes.stream()
                        .filter(wish -> wish.weight > 0)
                        .sorted(Comparator.comparingInt(wish -> -wish.weight))
                        .map(Wish::value)
                        .toList();
    }

    @Override
    public @Nullable MediaType getMediaType() {
        return MediaTypes.ofRequest(getHeaderString(CONTENT_TYPE));
    }

    @Override
    public @Nullable Locale getLanguage() {
        return parse(CONTENT_LANGUAGE, Locale::forLanguageTag);
    }

    @Override
    public Map<String, Cookie> getCookies() {
        Map<String, Cookie> byName = new LinkedHashMap<>();
        Cookies.parse(lines(COOKIE)).forEach(cookie -> byName.putIfAbsent(cookie.getName(), cookie));
        return Collections.unmodifiableMap(byName);
    }

    @Override
    public @Nullable Date getDate() {
        return parse(DATE, RequestHeaders::date);
    }

    @Override
    public int getLength() {
        Long length = parse(CONTENT_LENGTH, Long::valueOf);
        return length == null || length > Integer.MAX_VALUE ? -1 : length.intValue();
    }

    static Date date(String text) {
        return RuntimeDelegate.getInstance().createHeaderDelegate(Date.class).fromString(text);
    }

    <T> @Nullable T parse(String name, Function<String, T> parser) {
        String header = getHeaderString(name);
        try {
            return header == null ? null : parser.apply(header);
        } catch (IllegalArgumentException e) {
            throw new BadRequestException("The " + name + " header is malformed", e);
        }
    }
}
