package dev.fairing.verify;

import static java.util.Objects.requireNonNullElse;

import dev.fairing.requests.Secrets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Collects the findings for one request, and decides of each text whether it is the same, noise or a difference. */
final class Judge {
    static final String NOISE = "varies between the baseline's own replies";
    static final String DIFFERS = "differs";
    static final String ABSENT = "(absent)";

    private static final int BEFORE = 30;
    private static final int SHOWN = 120;
    /** A reply whose keys are ids has a place for each. */
    private static final int MAX_FINDINGS = 200;

    /** What is the same for all requests. */
    record Rules(OwnValues baseline, OwnValues candidate, IgnoreRules ignore, Secrets secrets) {}

    private final Rules rules;
    private final Map<String, Finding> differences = new LinkedHashMap<>();
    private final Map<String, Finding> ignored = new LinkedHashMap<>();
    private boolean overflowed;

    Judge(Rules rules) {
        this.rules = rules;
    }

    List<Finding> findings() {
        return Stream.concat(differences.values().stream(), ignored.values().stream())
                .toList();
    }

    /** Whether there were more findings than are kept. */
    boolean overflowed() {
        return overflowed;
    }

    private void add(Finding found) {
        String rule = found.ignored() ? null : rules.ignore.covering(found.place());
        Finding finding = rule == null ? found : found.ignoredAs("--ignore " + rule);
        Map<String, Finding> kept = finding.ignored() ? ignored : differences;
        String key = finding.generalPlace() + finding.what();
        if (kept.size() < MAX_FINDINGS) {
            kept.putIfAbsent(key, finding);
        } else {
            overflowed |= !kept.containsKey(key);
        }
    }

    void differ(String place, String what, Object baseline, Object candidate) {
        add(new Finding(
                false, place, what, false, () -> show(place, List.of(baseline.toString()), candidate.toString())));
    }

    void ignore(String place, String why, Object baseline, Object candidate) {
        add(new Finding(
                true, place, why, false, () -> show(place, List.of(baseline.toString()), candidate.toString())));
    }

    /** The text of the baseline, with what is no difference replaced. */
    String plainBaseline(String text) {
        return rules.ignore.blank(rules.baseline.replaceIn(text));
    }

    String plainCandidate(String text) {
        return rules.ignore.blank(rules.candidate.replaceIn(text));
    }

    void compare(String place, List<String> baselines, String candidate) {
        String first = baselines.stream()
                .filter(text -> !text.equals(candidate))
                .findFirst()
                .orElse(null);
        if (first == null) {
            return;
        }
        boolean ownPorts = baselines.stream().allMatch(rules.baseline::isPort) && rules.candidate.isPort(candidate);
        String own = rules.candidate.replaceIn(candidate);
        if (ownPorts || baselines.stream().map(rules.baseline::replaceIn).allMatch(own::equals)) {
            ignore(place, "each server's own address or login", first, candidate);
            return;
        }
        List<String> plain = baselines.stream().map(this::plainBaseline).toList();
        String other = plainCandidate(candidate);
        if (plain.stream().allMatch(other::equals)) {
            ignore(place, "--ignore text", first, candidate);
        } else if (Words.compare(plain, other) == null || Words.compare(baselines, candidate) == null) {
            ignore(place, NOISE, first, candidate);
        } else {
            add(new Finding(
                    false, place, DIFFERS, Words.areAlike(plain.get(0), other), () -> show(place, plain, other)));
        }
    }

    /** Secrets are masked before a text is cut, so that no half of one is left. */
    private Finding.Shown show(String place, List<String> baselines, String candidate) {
        List<String> masked = baselines.stream().map(text -> mask(place, text)).toList();
        String other = mask(place, candidate);

        Words.Mismatch at = requireNonNullElse(Words.compare(masked, other), new Words.Mismatch(0, 0));
        return new Finding.Shown(excerpt(masked.get(0), at.inBaseline()), excerpt(other, at.inCandidate()));
    }

    private String mask(String place, String text) {
        if (text.equals(ABSENT)) {
            return text;
        }
        if (place.equals("header set-cookie")) {
            return rules.secrets.mask(text).replaceAll("(?m)^([^=\n]*=)[^;\n]*", "$1" + Secrets.MASK);
        }
        boolean secret = place.startsWith("header ")
                ? Secrets.isSecretName(place)
                : Secrets.isSecretField(place.substring(place.lastIndexOf('.') + 1));
        return secret ? Secrets.MASK : rules.secrets.maskData(text);
    }

    private static String excerpt(String text, int around) {
        int from = text.length() <= SHOWN ? 0 : Math.max(0, around - BEFORE);
        int to = Math.min(text.length(), from + SHOWN);
        return text.isEmpty()
                ? "(empty)"
                : (from > 0 ? "..." : "")
                        + text.substring(from, to).replace("\r", "\\r").replace("\n", "\\n")
                        + (to < text.length() ? "..." : "");
    }
}
