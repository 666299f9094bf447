package dev.fairing.standalone.runtime.headers;

import jakarta.ws.rs.core.Link;
import jakarta.ws.rs.core.UriBuilderException;
import java.util.Locale;
import java.util.Map;

/** One link of a Link header, as in RFC 8288 section 3. */
final class LinkFormat {
    private LinkFormat() {}

    static Link parse(String text) {
        try {
            return new LinkBuilder().link(text).build();
        } catch (UriBuilderException e) {
            throw Syntax.invalid("link", text, "its target is not a URI");
        }
    }

    /** Adds the link's parameters to the map, and returns its target, which may be a template. */
    static String read(String text, Map<String, String> parameters) {
        HeaderReader reader = new HeaderReader("link", text);
        reader.expect('<');
        String target = reader.until("<>");
        reader.expect('>');
        while (reader.nextMember(';')) {
            String name = reader.token();
            String value = "";
            if (reader.take('=')) {
                // RFC 5988 allowed more than a token here, as in type=text/html.
                value = reader.at('"') ? reader.quoted() : reader.until(";,\" \t");
            }
            parameters.putIfAbsent(canonical(name), value);
        }
        return target;
    }

    static String print(Link link) {
        StringBuilder out =
                new StringBuilder("<").append(link.getUri().toASCIIString()).append('>');
        link.getParams()
                .forEach((name, value) -> out.append("; ")
                        .append(Syntax.token("link parameter name", name))
                        .append('=')
                        .append(Syntax.quoted("link parameter", value)));
        return out.toString();
    }

    /** Names are case-insensitive, but the API looks up these three in lower case. */
    private static String canonical(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.equals(Link.REL) || lower.equals(Link.TITLE) || lower.equals(Link.TYPE) ? lower : name;
    }
}
