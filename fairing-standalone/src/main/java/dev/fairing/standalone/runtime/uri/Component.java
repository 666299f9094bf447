package dev.fairing.standalone.runtime.uri;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** The places in a URI, each with the punctuation that RFC 3986 lets stand there unencoded. */
enum Component {
    SCHEME("+"),
    USER_INFO("!$&'()*+,;=:"),
    HOST("!$&'()*+,;="),
    REGISTRY("!$&'()*+,;=:"),
    PORT(""),
    PATH("!$&'()*+,;=:@/"),
    /** One segment, which cannot start matrix parameters either. */
    SEGMENT("!$&'()*+,=:@"),
    MATRIX("!$&'()*+,;=:@"),
    MATRIX_PARAMETER("!$&'()*+,:@"),
    QUERY("!$&'()*+,;=:@/?"),
    /** A name or a value, encoded as in a form. */
    QUERY_PARAMETER("*"),
    FRAGMENT("!$&'()*+,;=:@/?");

    private static final String HEX = "0123456789ABCDEF";

    private final String punctuation;

    Component(String delimiters) {
        this.punctuation = "-._~" + delimiters;
    }

    /** Encodes text as UTF-8. With {@code keepEscapes}, a percent sign before two hex digits is left alone. */
    String encode(String text, boolean keepEscapes) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        StringBuilder out = new StringBuilder(bytes.length);
        for (int i = 0; i < bytes.length; i++) {
            int c = bytes[i] & 0xff;
            if (allows(c) || (keepEscapes && isEscape(bytes, i))) {
                out.append((char) c);
            } else if (c == ' ' && this == QUERY_PARAMETER) {
                out.append('+');
            } else {
                out.append('%').append(HEX.charAt(c >> 4)).append(HEX.charAt(c & 15));
            }
        }
        return out.toString();
    }

    /** Encodes the text around a template's variables, keeping its escapes. */
    String encodeTemplate(String template) {
        return Templates.rewrite(template, literal -> encode(literal, true), (name, variable) -> variable);
    }

    private boolean allows(int c) {
        return (c < 0x80 && Character.isLetterOrDigit(c)) || punctuation.indexOf(c) >= 0;
    }

    private static boolean isEscape(byte[] bytes, int i) {
        return bytes[i] == '%'
                && i + 2 < bytes.length
                && HexFormat.isHexDigit(bytes[i + 1] & 0xff)
                && HexFormat.isHexDigit(bytes[i + 2] & 0xff);
    }
}
