package dev.fairing.standalone.response;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * HTTP carries only ISO-8859-1 in a header. Other characters are encoded where the header's own standard says how, and
 * are otherwise refused, so that no client gets a changed value.
 */
final class HeaderEncoding {
    private static final HexFormat PERCENT = HexFormat.of().withPrefix("%").withUpperCase();
    private static final Pattern NOT_ASCII = Pattern.compile("[^\\p{ASCII}]+");
    /** All but the attr-char of RFC 8187. */
    private static final Pattern NOT_PLAIN = Pattern.compile("[^A-Za-z0-9!#$&+.^_`|~-]+");

    private static final Pattern ESCAPED = Pattern.compile("\\\\([\"\\\\])");
    private static final String QUOTED = "\"((?:[^\"\\\\]++|\\\\.)*+)\"";
    /** The groups are the name, and the value either from between quotes or bare. */
    private static final String PARAMETER = ";\\s*+([\\w*-]++)\\s*+=\\s*+(?:" + QUOTED + "|([^;%s]*+))";

    private static final Pattern OF_DISPOSITION = Pattern.compile(PARAMETER.formatted(""));
    /** A parameter, or a link's target, which has no groups. */
    private static final Pattern OF_LINK = Pattern.compile("<[^<>]*+>|" + PARAMETER.formatted(","));

    private HeaderEncoding() {}

    /** @throws IllegalArgumentException naming the header, if it cannot carry the value */
    static String encode(String name, String value) {
        if (fitsBelow(0x80, value)) {
            return value;
        }
        String encoded = switch (name.toLowerCase(Locale.ROOT)) {
            case "location", "content-location" -> percentEncoded(value, NOT_ASCII);
            case "content-disposition" -> withExtended("filename", value, OF_DISPOSITION);
            case "link" -> withExtended("title", value, OF_LINK);
            default -> value;
        };
        if (!fitsBelow(0x100, encoded) || !UTF_8.newEncoder().canEncode(value)) {
            // The value stays out of the message, as it may be a secret.
            throw new IllegalArgumentException("The header " + name.replaceAll("\\P{Print}", "?")
                    + " of a reply has a character outside ISO-8859-1, which HTTP cannot carry there."
                    + " Encode the value, for example with URLEncoder or as Base64");
        }
        return encoded;
    }

    private static boolean fitsBelow(int limit, String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= limit) {
                return false;
            }
        }
        return true;
    }

    /** Gives a parameter its form of RFC 8187, as in {@code filename*=UTF-8''…}, behind a plain one for old clients. */
    private static String withExtended(String parameter, String header, Pattern pieces) {
        boolean hasExtended =
                pieces.matcher(header).results().anyMatch(piece -> (parameter + "*").equalsIgnoreCase(piece.group(1)));
        return pieces.matcher(header).replaceAll(piece -> {
            String text = piece.group();
            if (piece.group(1) == null) {
                text = percentEncoded(text, NOT_ASCII);
            } else if (piece.group(1).equalsIgnoreCase(parameter) && !fitsBelow(0x80, text)) {
                String value = piece.group(2) != null
                        ? ESCAPED.matcher(piece.group(2)).replaceAll("$1")
                        : piece.group(3).strip();
                text = "; " + parameter + "=\"" + value.replaceAll("[^ -~]|[\"\\\\]", "_") + '"'
                        + (hasExtended ? "" : "; " + parameter + "*=UTF-8''" + percentEncoded(value, NOT_PLAIN));
            }
            return Matcher.quoteReplacement(text);
        });
    }

    private static String percentEncoded(String text, Pattern toEncode) {
        return toEncode.matcher(text)
                .replaceAll(run -> PERCENT.formatHex(run.group().getBytes(UTF_8)));
    }
}
