package dev.fairing.trial;

import dev.fairing.reports.Document;
import dev.fairing.reports.Figures;
import dev.fairing.trial.CacheReplay.Life;
import dev.fairing.trial.CacheReplay.Setting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of a trial's report that says which routes to cache, and for how long. */
final class CacheReport {
    /** A setting is advised if it saves this share of its route's CPU. */
    private static final double WORTH = 0.2;

    /** The advised time is the shortest that gives this share of what the longest saves. */
    private static final double ENOUGH = 2.0 / 3;

    private final CacheAdvice advice;

    CacheReport(CacheAdvice advice) {
        this.advice = advice;
    }

    void addTo(Document document) {
        document.add(new Document.Heading("What the reply cache would save"));
        if (advice.estimates().isEmpty()) {
            document.say("The log shows no costly read route that could be cached.");
        } else {
            document.say(
                    "The log was played against a model of the cache. By default a reply serves only the client that asked for it."
                            + " A shared one serves all, so use that only where the reply is the same for everyone."
                            + " The CPU saved is for an average request of the route, on top of what the connector saves.");
            addTable(document);
            addFlags(document);
        }
        advice.leftOut().forEach((route, why) -> document.say(route + " is left out, as " + why + "."));
        advice.doubts().forEach(document::note);
        if (!advice.estimates().isEmpty()) {
            document.add(new Document.Listing(List.of(
                    "What a log cannot tell",
                    "How old a reply may be. Data that changes on another server, or not through the same resource class, is seen only when the time is up.",
                    "Whether a route must run for each request, as for an audit trail, or checks permissions itself.",
                    "Which headers a request had. Here a client is an address and a user, but requests share a reply only if their headers match too.",
                    "How many servers it came from. Each has its own cache, and so fewer hits.")));
        }
    }

    private void addTable(Document document) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of(
                "Route",
                "Requests",
                "CPU each",
                "Kept for",
                "Hits",
                "CPU saved",
                "Hits if shared",
                "Saved if shared")));
        for (CacheAdvice.Estimate each : advice.estimates()) {
            for (Life life : Life.values()) {
                List<String> row = new ArrayList<>(
                        life == Life.SECOND
                                ? List.of(
                                        each.target(),
                                        Figures.count((double) each.reads().count),
                                        Figures.cpu(each.cpuMillis()))
                                : List.of("", "", ""));
                row.add(life.text);
                for (Setting setting : List.of(new Setting(life, false), new Setting(life, true))) {
                    row.add(Figures.percent(each.reads().hitRate(setting)));
                    row.add(Figures.cpu(each.saved(setting) * each.cpuMillis()));
                }
                rows.add(row);
            }
        }
        document.add(new Document.Table(rows, column -> column == 0));
    }

    private void addFlags(Document document) {
        Map<CacheAdvice.Estimate, Setting> own = new LinkedHashMap<>();
        Map<CacheAdvice.Estimate, Setting> best = new LinkedHashMap<>();
        for (CacheAdvice.Estimate each : advice.estimates()) {
            Optional<Setting> safe = choose(each, false);
            safe.ifPresent(setting -> own.put(each, setting));
            double gain = each.saved(new Setting(Life.MINUTE, true)) - each.saved(new Setting(Life.MINUTE, false));
            (gain >= WORTH ? choose(each, true) : safe).ifPresent(setting -> best.put(each, setting));
        }
        if (best.isEmpty()) {
            document.say("Too few requests repeat for the cache to be worth it.");
        }
        if (!own.isEmpty()) {
            addFlag(document, "This flag", own);
        }
        if (!best.equals(own)) {
            addFlag(document, "Only if the shared replies are the same for every caller, this flag", best);
        }
    }

    private static Optional<Setting> choose(CacheAdvice.Estimate route, boolean shared) {
        double least = Math.max(WORTH, ENOUGH * route.saved(new Setting(Life.MINUTE, shared)));
        return Stream.of(Life.values())
                .map(life -> new Setting(life, shared))
                .filter(setting -> route.saved(setting) >= least)
                .findFirst();
    }

    private static void addFlag(Document document, String subject, Map<CacheAdvice.Estimate, Setting> settings) {
        double saved = settings.entrySet().stream()
                .mapToDouble(each -> each.getKey().share() * each.getKey().saved(each.getValue()))
                .sum();
        document.add(new Document.Listing(List.of(
                subject + " would save about " + Figures.percent(saved) + " of the reads' CPU",
                settings.entrySet().stream()
                        .map(each -> each.getKey().target() + "="
                                + each.getValue().life().text + (each.getValue().shared() ? ":shared" : ""))
                        .collect(Collectors.joining(",", "-Dfairing.cache=", "")))));
    }
}
