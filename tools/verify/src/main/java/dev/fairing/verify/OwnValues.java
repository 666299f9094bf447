package dev.fairing.verify;

import dev.fairing.requests.Secrets;
import dev.fairing.requests.address.Url;
import dev.fairing.requests.client.Client;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Replaces what is bound to differ between two servers: their addresses, and the values that their logins gave. */
final class OwnValues {
    private final Pattern address;
    private final String port;
    private final Map<String, String> fromLogin;

    OwnValues(Client server) {
        Url url = server.url();
        this.port = Integer.toString(url.port());
        this.fromLogin = server.fromLogin();
        Stream<String> hosts = Stream.of(url.uri().getHost());
        if (url.host().matches("(?i)localhost|127\\.0\\.0\\.1|::1")) {
            hosts = Stream.of("localhost", "127.0.0.1", "[::1]", "[0:0:0:0:0:0:0:1]");
        }
        String host = hosts.map(Pattern::quote).collect(Collectors.joining("|", "(?:", ")"));
        boolean usualPort = url.port() == (url.secure() ? 443 : 80);
        // An address may be percent-encoded, as in a parameter that says where to return to.
        this.address = Pattern.compile(
                "(?:" + url.uri().getScheme() + "(?:://|%3A%2F%2F)|(?<![\\w.-]))" + host + "(?:(?::|%3A)" + port + ")"
                        + (usualPort ? "?" : "") + "(?![\\w-]|[.:]\\w)",
                Pattern.CASE_INSENSITIVE);
    }

    String replaceIn(String text) {
        String replaced = address.matcher(text).replaceAll("{server}");
        for (Map.Entry<String, String> value : fromLogin.entrySet()) {
            if (replaced.equals(value.getValue()) || value.getValue().length() >= Secrets.SHORTEST) {
                replaced = replaced.replace(value.getValue(), "${" + value.getKey() + "}");
            }
        }
        return replaced;
    }

    boolean isPort(String text) {
        return port.equals(text);
    }
}
