package dev.fairing.standalone.request;

import jakarta.ws.rs.core.Cookie;
import java.util.ArrayList;
import java.util.List;

/** Reads Cookie headers. Other sites on a domain set cookies too, so a pair that makes no sense is passed over. */
public final class Cookies {
    private Cookies() {}

    public static List<Cookie> parse(List<String> lines) {
        List<Cookie.Builder> cookies = new ArrayList<>();
        for (String line : lines) {
            int version = 0;
            for (String pair : line.split(";", -1)) {
                int equals = pair.indexOf('=');
                String name = (equals < 0 ? pair : pair.substring(0, equals)).trim();
                String value =
                        equals < 0 ? "" : unquote(pair.substring(equals + 1).trim());
                // The names with a dollar are attributes, which clients of RFC 2109 such as Jersey's still send.
                if (name.equalsIgnoreCase("$Version")) {
                    version = value.equals("1") ? 1 : 0;
                } else if (name.equalsIgnoreCase("$Path") && !cookies.isEmpty()) {
                    cookies.get(cookies.size() - 1).path(value);
                } else if (name.equalsIgnoreCase("$Domain") && !cookies.isEmpty()) {
                    cookies.get(cookies.size() - 1).domain(value);
                } else if (isSound(name, value)) {
                    Cookie.Builder cookie = new Cookie.Builder(name);
                    cookie.value(value).version(version);
                    cookies.add(cookie);
                }
            }
        }
        return cookies.stream().map(Cookie.Builder::build).toList();
    }

    /** Any other would make a {@link Cookie} whose {@code toString} throws. */
    private static boolean isSound(String name, String value) {
        return !name.isEmpty()
                && !name.startsWith("$")
                && name.chars().allMatch(c -> c > ' ' && c < 0x7f && c != ',' && c != '"')
                && value.chars().noneMatch(c -> (c < ' ' && c != '\t') || c == 0x7f);
    }

    private static String unquote(String value) {
        boolean quoted = value.length() >= 2 && value.startsWith("\"") && value.endsWith("\"");
        return quoted ? value.substring(1, value.length() - 1).replaceAll("\\\\(.)", "$1") : value;
    }
}
