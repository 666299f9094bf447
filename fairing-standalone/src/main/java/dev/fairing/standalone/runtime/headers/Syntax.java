package dev.fairing.standalone.runtime.headers;

/** Writes the tokens and quoted strings of RFC 9110, refusing whatever would change the structure of a header. */
final class Syntax {
    /** How much of a bad value an error repeats. */
    private static final int MAX_SHOWN = 100;

    private Syntax() {}

    static boolean isTokenChar(int c) {
        return (c >= 'a' && c <= 'z')
                || (c >= 'A' && c <= 'Z')
                || (c >= '0' && c <= '9')
                || "!#$%&'*+-.^_`|~".indexOf(c) >= 0;
    }

    static boolean isControl(int c) {
        return (c < ' ' && c != '\t') || c == 0x7f;
    }

    static String token(String what, String text) {
        if (!isToken(text)) {
            throw invalid(what, text, "use only letters, digits and !#$%&'*+-.^_`|~");
        }
        return text;
    }

    static String tokenOrQuoted(String what, String text) {
        return isToken(text) ? text : quoted(what, text);
    }

    static String quoted(String what, String text) {
        StringBuilder out = new StringBuilder(text.length() + 2).append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (isControl(c)) {
                throw invalid(what, text, "a header cannot hold a control character");
            }
            if (c == '"' || c == '\\') {
                out.append('\\');
            }
            out.append(c);
        }
        return out.append('"').toString();
    }

    /** An error that is safe to log, whoever wrote the text. */
    static IllegalArgumentException invalid(String what, String text, String problem) {
        String shown = text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
        return new IllegalArgumentException(
                "Invalid " + what + " '" + shown.replaceAll("\\p{Cntrl}", "?") + "': " + problem);
    }

    private static boolean isToken(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!isTokenChar(text.charAt(i))) {
                return false;
            }
        }
        return !text.isEmpty();
    }
}
