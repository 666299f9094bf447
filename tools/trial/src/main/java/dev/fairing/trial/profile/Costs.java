package dev.fairing.trial.profile;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The samples of one profile, added up by what they went to. */
public final class Costs {
    /** The profiler marks each Java frame with how it was compiled. */
    private static final Pattern JAVA_FRAME = Pattern.compile("(.*)_\\[[ji01]]");

    /** One cost, with the method of it that was seen most. */
    public record Item(Cost cost, double share, String hottest) {}

    private final Map<Cost, Map<String, Long>> samples = new EnumMap<>(Cost.class);
    private final Map<String, Optional<Cost>> known = new HashMap<>();

    /** Takes one line of a profile: a stack from the outermost frame, with semicolons between its frames, then a space and its count */
    public void add(String line) {
        int space = line.lastIndexOf(' ');
        if (space < 0 || line.contains("CompileBroker::")) {
            // A warm service compiles nothing.
            return;
        }
        List<String> methods = new ArrayList<>();
        for (String frame : line.substring(0, space).split(";", -1)) {
            Matcher java = JAVA_FRAME.matcher(frame);
            if (java.matches()) {
                methods.add(java.group(1).replace('/', '.'));
            }
        }
        Collections.reverse(methods);
        add(methods, Long.parseLong(line.substring(space + 1)));
    }

    /**
     * The innermost method with a cost decides, unless a caller {@linkplain Cost#ownsItsCalls owns its calls}. The service's
     * own code, as in a transaction, is nobody's but a login's. A servlet filter is a caller of everything, and owns nothing.
     */
    private void add(List<String> methods, long count) {
        Cost found = null;
        String at = "";
        boolean inOwnCode = false;
        for (String method : methods) {
            Cost cost = known.computeIfAbsent(method, name -> Optional.ofNullable(Cost.of(name)))
                    .orElse(null);
            if (cost == null) {
                continue;
            }
            if (found != null && (cost == Cost.SERVER || method.contains(".doFilter"))) {
                break;
            }
            if (found == null || (cost != found && cost.ownsItsCalls() && (!inOwnCode || cost == Cost.LOGIN))) {
                found = cost;
                at = method;
            }
            inOwnCode |= cost == Cost.OWN;
        }
        samples.computeIfAbsent(found == null ? Cost.JVM : found, unused -> new HashMap<>())
                .merge(at, count, Long::sum);
    }

    public long samples() {
        return samples.values().stream().mapToLong(Costs::sum).sum();
    }

    /** The largest first. */
    public List<Item> ranked() {
        double all = (double) samples();
        return samples.entrySet().stream()
                .map(each -> new Item(
                        each.getKey(),
                        (double) sum(each.getValue()) / all,
                        Collections.max(each.getValue().entrySet(), Map.Entry.comparingByValue())
                                .getKey()))
                .sorted(Comparator.comparingDouble(Item::share).reversed())
                .toList();
    }

    private static long sum(Map<String, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
