package dev.fairing.trial;

import dev.fairing.reports.Document;
import dev.fairing.reports.Figures;
import dev.fairing.requests.Secrets;
import dev.fairing.verify.Verification;
import dev.fairing.verify.VerifyReport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what a trial found: first the two answers, and then what they rest on. */
public final class TrialReport {
    private TrialReport() {}

    public static Document of(Trial.Result trial, Secrets secrets) {
        Document document = new Document("Trial of Fairing's connector against stock Dropwizard");
        VerifyReport replies = new VerifyReport(trial.replies(), "stock", "connector");
        SpeedReport speeds = trial.speeds() == null ? null : new SpeedReport(trial.speeds(), secrets);
        Verification.Routes sent = trial.replies().routes();
        if (trial.routes().isEmpty()) {
            replies.addHeadline(document, sent.atWork().size(), sent.count());
        } else {
            replies.addHeadline(
                    document,
                    Route.countOf(trial.routes(), sent.atWork()),
                    trial.routes().size());
        }
        if (speeds != null) {
            speeds.addHeadline(document);
        } else {
            document.say(
                    trial.interrupted()
                            ? "The trial was interrupted before it had measured a round."
                            : "Nothing was measured.");
        }
        replies.addDoubts(document);
        List<Route> unreached =
                trial.routes().stream().filter(route -> !route.wasReached()).toList();
        if (!unreached.isEmpty()) {
            document.note("No request reached " + unreached.size() + " of "
                    + trial.routes().size()
                    + " routes, so nothing is known of their replies. They are marked under Routes.");
        }
        trial.notes().forEach(document::note);
        replies.addFaults(document);
        if (speeds != null && trial.speeds() != null) {
            speeds.addFigures(document);
            new RemainderReport(trial.speeds(), secrets).addTo(document);
            if (trial.cache() != null) {
                new CacheReport(trial.cache()).addTo(document);
            } else if (!trial.interrupted()) {
                document.say("With --log, a trial also estimates what the reply cache would save.");
            }
        }
        addRoutes(document, trial.routes());

        replies.addLeftOut(document);
        return document;
    }

    private static void addRoutes(Document document, List<Route> routes) {
        if (routes.isEmpty()) {
            return;
        }
        document.add(new Document.Heading("Routes"));
        document.say(
                "A lane is the way that a request takes. Direct is the fastest, filtered goes through Jetty's handlers, and jersey through Jersey too.");
        List<List<String>> rows =
                new ArrayList<>(List.of(List.of("Route", "Lane", "Requests compared", "Why not faster")));
        for (Route route : routes) {
            rows.add(List.of(
                    route.method() + " " + route.path(),
                    route.lane(),
                    taken(route),
                    route.reasons().stream().map(Route.Reason::reason).collect(Collectors.joining("; "))));
        }
        document.add(new Document.Table(rows, column -> true));
        List<String> remedies = routes.stream()
                .flatMap(route -> route.reasons().stream())
                .distinct()
                .map(each -> each.reason() + ": " + each.remedy())
                .toList();
        if (!remedies.isEmpty()) {
            document.add(
                    new Document.Listing(Stream.concat(Stream.of("What to change for a faster lane"), remedies.stream())
                            .toList()));
        }
    }

    /** A single request can take a slower lane than its route, which is then named. */
    private static String taken(Route route) {
        return !route.wasReached()
                ? "not reached"
                : route.requests().entrySet().stream()
                        .filter(lane -> lane.getValue() > 0)
                        .map(lane -> Figures.count((double) lane.getValue())
                                + (lane.getKey().equals(route.lane()) ? "" : " on " + lane.getKey()))
                        .collect(Collectors.joining(", "));
    }
}
