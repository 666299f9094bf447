package dev.fairing.standalone.request;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.core.routing.MediaTypes;
import dev.fairing.standalone.routing.Percent;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.core.AbstractMultivaluedMap;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Named values from a query, a form or a segment's matrix parameters, in order. Values are decoded when asked for. */
public final class Fields {

    static final Fields NONE = new Fields("", '&', UTF_8, "", 0);

    private final List<String> namesAndValues = new ArrayList<>();
    private final boolean form;
    private final Charset charset;
    private final String source;

    /**
     * @param text one char a byte
     * @param separator an ampersand, with which a plus stands for a space, or a semicolon
     * @param source what a client is told is malformed
     */
    Fields(String text, char separator, Charset charset, String source, int maxFields) {
        this.form = separator == '&';
        this.charset = charset;
        this.source = source;
        for (int start = 0; start < text.length(); ) {
            int equals = -1;
            int end = start;
            for (; end < text.length() && text.charAt(end) != separator; end++) {
                equals = equals < 0 && text.charAt(end) == '=' ? end : equals;
            }
            if (end > start) {
                if (namesAndValues.size() == 2L * maxFields) {
                    throw new BadRequestException("The " + source + " has more than " + maxFields + " fields");
                }
                namesAndValues.add(decode(text.substring(start, equals < 0 ? end : equals)));
                namesAndValues.add(equals < 0 ? "" : text.substring(equals + 1, end));
            }
            start = end + 1;
        }
    }

    public List<String> values(String name, boolean decoded) {
        List<String> values = new ArrayList<>(1);
        for (int i = 0; i < namesAndValues.size(); i += 2) {
            if (namesAndValues.get(i).equals(name)) {
                values.add(value(i, decoded));
            }
        }
        return values;
    }

    public MultivaluedMap<String, String> toMap(boolean decoded) {
        MultivaluedMap<String, String> map = new AbstractMultivaluedMap<>(new LinkedHashMap<>()) {};
        for (int i = 0; i < namesAndValues.size(); i += 2) {
            map.add(namesAndValues.get(i), value(i, decoded));
        }
        return map;
    }

    public static Fields ofForm(byte[] body, @Nullable MediaType type, int maxFields) {
        return new Fields(new String(body, ISO_8859_1), '&', MediaTypes.requestCharset(type), "form", maxFields);
    }

    private String value(int name, boolean decoded) {
        return decoded ? decode(namesAndValues.get(name + 1)) : namesAndValues.get(name + 1);
    }

    private String decode(String text) {
        try {
            return Percent.decode(text, form, charset);
        } catch (IllegalArgumentException e) {
            throw new BadRequestException("The " + source + " is malformed: " + e.getMessage(), e);
        }
    }
}
