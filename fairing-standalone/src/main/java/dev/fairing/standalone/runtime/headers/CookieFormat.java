package dev.fairing.standalone.runtime.headers;

import jakarta.ws.rs.core.Cookie;
import jakarta.ws.rs.core.NewCookie;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The Cookie and Set-Cookie headers, with the version and comment of RFC 2109 that the API still carries.
 *
 * <p>A browser ends a value at any semicolon, quoted or not (RFC 6265 section 5.2). So parsing does the same, and
 * printing refuses one: no quoting could stop it from starting an attribute.
 */
final class CookieFormat {
    private CookieFormat() {}

    /** Reads the first cookie of a Cookie header. */
    static Cookie parseCookie(String text) {
        HeaderReader reader = new HeaderReader("cookie", text);
        Pair pair = Pair.read(reader);
        int version = 0;
        if (pair.name().equalsIgnoreCase("$Version")) {
            version = pair.number();
            reader.expect(';');
            pair = Pair.read(reader);
        }
        Cookie.Builder cookie =
                new Cookie.Builder(name(pair.name())).value(pair.value()).version(version);
        while (reader.nextMember(';') && reader.at('$')) {
            Pair attribute = Pair.read(reader);
            if (attribute.name().equalsIgnoreCase("$Path")) {
                cookie.path(attribute.value());
            } else if (attribute.name().equalsIgnoreCase("$Domain")) {
                cookie.domain(attribute.value());
            }
        }
        return cookie.build();
    }

    static NewCookie parseSetCookie(String text) {
        HeaderReader reader = new HeaderReader("cookie", text);
        Pair pair = Pair.read(reader);
        NewCookie.Builder cookie = new NewCookie.Builder(name(pair.name()));
        cookie.value(pair.value());
        while (reader.nextMember(';')) {
            Pair attribute = Pair.read(reader);
            switch (attribute.name().toLowerCase(Locale.ROOT)) {
                case "version" -> cookie.version(attribute.number());
                case "comment" -> cookie.comment(attribute.value());
                case "domain" -> cookie.domain(attribute.value());
                case "path" -> cookie.path(attribute.value());
                case "max-age" -> cookie.maxAge(attribute.number());
                case "secure" -> cookie.secure(true);
                case "httponly" -> cookie.httpOnly(true);
                case "samesite" -> cookie.sameSite(sameSite(attribute.value()));
                case "expires" -> cookie.expiry(HttpDateFormat.parse(attribute.value()));
                default -> {
                    // RFC 6265 has an unknown attribute ignored.
                }
            }
        }
        return cookie.build();
    }

    static String printCookie(Cookie cookie) {
        return "$Version=" + cookie.getVersion() + ";" + nameAndValue(cookie) + attribute("$Domain", cookie.getDomain())
                + attribute("$Path", cookie.getPath());
    }

    static String printSetCookie(NewCookie cookie) {
        StringBuilder out = new StringBuilder(nameAndValue(cookie))
                .append(";Version=")
                .append(cookie.getVersion())
                .append(attribute("Comment", cookie.getComment()))
                .append(attribute("Domain", cookie.getDomain()))
                .append(attribute("Path", cookie.getPath()));
        if (cookie.getMaxAge() != NewCookie.DEFAULT_MAX_AGE) {
            out.append(";Max-Age=").append(cookie.getMaxAge());
        }
        if (cookie.isSecure()) {
            out.append(";Secure");
        }
        if (cookie.isHttpOnly()) {
            out.append(";HttpOnly");
        }
        if (cookie.getSameSite() != null) {
            out.append(
                    switch (cookie.getSameSite()) {
                        case NONE -> ";SameSite=None";
                        case LAX -> ";SameSite=Lax";
                        case STRICT -> ";SameSite=Strict";
                    });
        }
        if (cookie.getExpiry() != null) {
            out.append(";Expires=").append(HttpDateFormat.print(cookie.getExpiry()));
        }
        return out.toString();
    }

    private static String nameAndValue(Cookie cookie) {
        // Servers that follow RFC 2109 take a bare comma for the start of another cookie.
        return name(cookie.getName()) + "=" + text("value", Objects.toString(cookie.getValue(), ""), " \t\",");
    }

    private static String attribute(String name, @Nullable String value) {
        return value == null ? "" : ";" + name + "=" + text(name, value, " \t\"");
    }

    private static String text(String part, String text, String needQuotes) {
        if (text.chars().anyMatch(c -> c == ';' || Syntax.isControl(c))) {
            // The text stays out of the message, as a cookie is often a secret.
            throw new IllegalArgumentException("A cookie's " + part
                    + " cannot hold a semicolon or a control character; encode it, for example as Base64");
        }
        return text.chars().anyMatch(c -> needQuotes.indexOf(c) >= 0) ? Syntax.quoted(part, text) : text;
    }

    /** Looser than a token, since names such as {@code cart[0]} are in wide use. */
    private static String name(String name) {
        if (name.isEmpty() || name.chars().anyMatch(c -> c <= ' ' || c >= 0x7f || ";,=\"".indexOf(c) >= 0)) {
            throw Syntax.invalid("cookie name", name, "use visible ASCII characters other than ;,=\"");
        }
        return name;
    }

    private static NewCookie.SameSite sameSite(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "none" -> NewCookie.SameSite.NONE;
            case "lax" -> NewCookie.SameSite.LAX;
            case "strict" -> NewCookie.SameSite.STRICT;
            default -> throw Syntax.invalid("SameSite", text, "expected None, Lax or Strict");
        };
    }

    private record Pair(String name, String value) {
        static Pair read(HeaderReader reader) {
            String name = reader.until("=;");
            String value = reader.take('=') ? reader.until(";") : "";
            if (value.length() > 1 && value.startsWith("\"") && value.endsWith("\"")) {
                value = value.substring(1, value.length() - 1).replaceAll("\\\\([\"\\\\])", "$1");
            }
            return new Pair(name, value);
        }

        int number() {
            try {
                return Integer.parseInt(value);
            } catch (NumberFormatException e) {
                throw Syntax.invalid("cookie " + name, value, "expected a 32-bit integer");
            }
        }
    }
}
