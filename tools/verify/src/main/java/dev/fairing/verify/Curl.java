package dev.fairing.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.reports.Figures;
import dev.fairing.requests.Request;
import dev.fairing.requests.Secrets;
import dev.fairing.requests.address.Endpoint;
import dev.fairing.requests.address.Url;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Writes a request as a command for a POSIX shell. A header that could be a secret is read from a variable, and the rest stays text. */
final class Curl {
    private static final int MAX_BODY = 4_000;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\ufffd]");

    private static final Pattern HARMLESS = Pattern.compile(
            "(?i)accept.*|content-.*|host|origin|user-agent|range|if-.*|cache-control|pragma|sec-(ch|fetch)-.*");

    private Curl() {}

    static String of(Request request, Url server, Endpoint.Trust trust, Secrets secrets) {
        String method = request.method();
        List<String> words = new ArrayList<>(List.of("curl", method.equals("HEAD") ? "-I" : "-i"));
        if (!method.equals("HEAD") && (!method.equals("GET") || request.body().length > 0)) {
            words.add("-X " + quoted(method));
        }
        if (server.secure() && (trust.insecure() || trust.authorities() != null)) {
            words.add(trust.insecure() ? "-k" : "--cacert " + quoted(String.valueOf(trust.authorities())));
        }
        if (request.target().matches(".*[\\[\\]{}].*")) {
            words.add("--globoff");
        }
        if (request.target().contains("/.")) {
            words.add("--path-as-is");
        }
        if (request.headers().stream()
                .noneMatch(header -> header.getKey().equalsIgnoreCase("Accept-Encoding")
                        && header.getValue().matches("identity|"))) {
            words.add("--compressed");
        }
        request.headers().forEach(header -> words.add("-H " + header(header.getKey(), header.getValue(), secrets)));
        words.add(quoted(server.uri().getScheme() + "://" + server.uri().getRawAuthority()
                + secrets.maskData(request.target())));
        return withBody(String.join(" ", words), request.body(), secrets);
    }

    private static String header(String name, String value, Secrets secrets) {
        if (value.isEmpty()
                || (!Secrets.isSecretName(name)
                        && secrets.mask(value).equals(value)
                        && (HARMLESS.matcher(name).matches()
                                || (secrets.reveals()
                                        && secrets.maskFields(value).equals(value))))) {
            return quoted((name + ": " + value).strip());
        }
        return quoted(name + ": ") + "\"$" + name.toUpperCase(Locale.ROOT).replaceAll("\\W|^(?=\\d)", "_") + "\"";
    }

    private static String withBody(String command, byte[] body, Secrets secrets) {
        if (body.length == 0) {
            return command;
        }
        String text = body.length > MAX_BODY || !secrets.reveals() ? "\0" : secrets.maskFields(new String(body, UTF_8));
        if (!UNPRINTABLE.matcher(text).find()) {
            return command + " --data-raw " + quoted(text);
        }
        String escaped = text.replace("\\", "\\\\")
                .replace("\r", "\\r")
                .replace("\n", "\\n")
                .replace("\t", "\\t");
        return UNPRINTABLE.matcher(escaped).find()
                ? command + " --data-binary @FILE  # with the body of " + Figures.count(body.length) + " bytes in FILE"
                : "printf %b " + quoted(escaped) + " | " + command + " --data-binary @-";
    }

    private static String quoted(String word) {
        return word.matches("[\\w./:-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
