package dev.fairing.trial;

import dev.fairing.reports.Document;
import dev.fairing.reports.Figures;
import dev.fairing.requests.Secrets;
import dev.fairing.trial.profile.Cost;
import dev.fairing.trial.profile.Costs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The part of a trial's report that says what to do next: where each request's CPU still goes, and the remedy for the large items. */
final class RemainderReport {
    private static final double SHOWN = 0.03;
    private static final double LARGE = 0.15;

    private final Speeds speeds;
    private final Secrets secrets;

    RemainderReport(Speeds speeds, Secrets secrets) {
        this.speeds = speeds;
        this.secrets = secrets;
    }

    void addTo(Document document) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("Request", "Goes to", "CPU", "Share", "Most seen")));
        Map<Cost, List<String>> large = new LinkedHashMap<>();
        speeds.remainders().forEach((name, costs) -> {
            String shown = secrets.maskFields(name);
            double millis = speeds.connectorMillisOf(name);
            List<Costs.Item> items = costs.ranked().stream()
                    .filter(item -> item.share() >= SHOWN)
                    .toList();
            for (Costs.Item item : items) {
                rows.add(List.of(
                        item.equals(items.get(0)) ? shown : "",
                        item.cost().title(),
                        Double.isNaN(millis) ? "-" : Figures.cpu(item.share() * millis),
                        Figures.percent(item.share()),
                        withoutPackage(item.hottest())));
                if (item.share() >= LARGE) {
                    large.computeIfAbsent(item.cost(), unused -> new ArrayList<>())
                            .add(shown);
                }
            }
        });
        if (rows.size() == 1) {
            return;
        }
        document.add(new Document.Heading("Where the remaining CPU goes"));
        document.say(
                "Each request was profiled alone on the connector, flat out. Time in native code and in the kernel counts for the code that called it.");
        document.add(new Document.Table(rows, column -> column != 2 && column != 3));
        document.add(new Document.Heading("What to do next"));
        large.forEach((cost, names) -> document.add(new Document.Listing(
                List.of("For " + cost.title() + ", in " + String.join(", ", names), cost.remedy()))));
    }

    private static String withoutPackage(String method) {
        return method.substring(method.lastIndexOf('.', method.lastIndexOf('.') - 1) + 1);
    }
}
