package dev.fairing.content.coding;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a request's Accept-Encoding allows (RFC 9110, 12.5.3). Plain bytes are always allowed, since they serve a client
 * better than a 406, and whatever cannot be read is not.
 */
public final class AcceptedCodings {
    private static final Pattern WEIGHT = Pattern.compile("\\s*[qQ]\\s*=\\s*([01](?:\\.\\d{0,9})?|\\.\\d{1,9})\\s*");
    private static final int MAX_ELEMENTS = 128;

    private final Map<Coding, Double> weights = new EnumMap<>(Coding.class);
    private double others;
    /** Negative if the header does not name it. */
    private double plain = -1;

    public AcceptedCodings(@Nullable String header) {
        for (String element : header == null ? new String[0] : header.split(",", MAX_ELEMENTS)) {
            int semicolon = element.indexOf(';');
            String name = (semicolon < 0 ? element : element.substring(0, semicolon)).strip();
            double weight = semicolon < 0 ? 1 : weight(element.substring(semicolon + 1));
            Coding coding = Coding.named(name);
            if (coding != null) {
                weights.merge(coding, weight, Math::min);
            } else if (name.equals("*")) {
                others = weight;
            } else if (name.equalsIgnoreCase("identity")) {
                plain = weight;
            }
        }
    }

    private static double weight(String parameter) {
        Matcher matcher = WEIGHT.matcher(parameter);
        return matcher.matches() ? Double.parseDouble(matcher.group(1)) : 0;
    }

    public boolean allows(Coding coding) {
        return weightOf(coding) > 0 && weightOf(coding) >= plain;
    }

    /** Whether the client has asked for this coding rather than plain bytes, whatever their sizes. */
    public boolean prefersToPlain(Coding coding) {
        return plain >= 0 && weightOf(coding) > plain;
    }

    public double weightOf(Coding coding) {
        return weights.getOrDefault(coding, others);
    }

    /** The one with most weight, the earlier among equals, or null for plain. */
    public @Nullable Coding best(List<Coding> offered) {
        Coding best = null;
        for (Coding coding : offered) {
            if (allows(coding) && (best == null || weightOf(coding) > weightOf(best))) {
                best = coding;
            }
        }
        return best;
    }
}
