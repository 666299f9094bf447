package dev.fairing.load.report;

import dev.fairing.load.address.Url;
import dev.fairing.load.run.Figures;
import dev.fairing.load.verify.Verification;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what a comparison of replies found. */
public final class VerifyReport {
    private final Verification result;
    private final String baseline;
    private final String candidate;

    /** The last two arguments are what to call the servers. */
    VerifyReport(Verification result, String baseline, String candidate) {
        this.result = result;
        this.baseline = baseline;
        this.candidate = candidate;
    }

    public static Document of(Verification result, Url baseline, Url candidate) {
        Document document =
                new Document("The replies of " + origin(candidate) + " against the baseline " + origin(baseline));
        VerifyReport report = new VerifyReport(result, "baseline", "candidate");
        report.addHeadline(document);
        report.addDoubts(document);
        report.addFaults(document);
        report.addLeftOut(document);
        return document;
    }

    private static String origin(Url url) {
        return url.toString().replaceFirst("\\?.*", "");
    }

    static String requests(long count) {
        return Figures.count((double) count) + (count == 1 ? " request" : " requests");
    }

    void addHeadline(Document document) {
        String headline;
        if (result.different() > 0) {
            headline = "The replies differ, for " + Figures.count((double) result.different()) + " of "
                    + requests(result.compared()) + ".";
        } else if (result.compared() == 0) {
            headline = "Nothing was compared.";
        } else if (result.same()) {
            headline = "The replies are the same, for " + requests(result.compared()) + ".";
        } else {
            headline = "No difference was found in " + requests(result.compared()) + ", but the check is not complete.";
        }
        document.add(new Document.Paragraph(
                headline + (result.stoppedBy() == null ? "" : " " + result.stoppedBy()),
                result.same() ? Document.Tone.GOOD : Document.Tone.BAD));
    }

    void addDoubts(Document document) {
        List<String> names = result.onlyErrors();
        if (!names.isEmpty()) {
            document.note(
                    "Only errors were compared for " + names.stream().limit(5).collect(Collectors.joining(", "))
                            + (names.size() > 5 ? " and " + Figures.count(names.size() - 5) + " more" : "")
                            + ". If that is not meant, check the paths, the values and the login.");
        }
    }

    void addFaults(Document document) {
        addGroups(document, "Differences", result.differences());
        addGroups(document, "Requests that prove nothing", result.unchecked());
        if (Stream.concat(result.differences().stream(), result.unchecked().stream())
                .anyMatch(group -> group.curl().contains("'\"$"))) {
            document.note("A curl line reads each secret header from the shell variable that it names.");
        }
    }

    private void addGroups(Document document, String heading, List<Verification.Group> groups) {
        if (!groups.isEmpty()) {
            document.add(new Document.Heading(heading));
        }
        for (Verification.Group group : groups) {
            document.add(new Document.Listing(List.of(
                    group.place() + " " + group.what() + ", in " + requests(group.requests()) + ": " + names(group),
                    labelled(baseline, group.baseline()),
                    labelled(candidate, group.candidate()),
                    group.curl())));
        }
    }

    private static String labelled(String label, String value) {
        return String.format(Locale.ROOT, "%-10s %s", label, value);
    }

    private static String names(Verification.Group group) {
        return String.join(", ", group.names()) + (group.moreNames() ? " and more" : "");
    }

    void addLeftOut(Document document) {
        if (result.compared() > 0) {
            document.add(new Document.Heading("What the comparison ignored"));
            document.say("Always: Date, hop-by-hop headers, framing, and the order of headers and of JSON keys."
                    + (result.ignored().isEmpty() ? " Nothing else." : " And:"));
        }
        for (Verification.Group group : result.ignored()) {
            document.add(new Document.Listing(List.of(
                    group.place() + " (" + group.what() + "), in " + requests(group.requests()) + ": " + names(group),
                    labelled(baseline, group.baseline()),
                    labelled(candidate, group.candidate()))));
        }
        if (result.compared() > 0 || !result.notes().isEmpty()) {
            document.add(new Document.Heading("What was sent"));
        }
        if (result.compared() > 0) {
            document.say(requests(result.compared()) + ", with these statuses from "
                    + (baseline.equals("baseline") ? "the " : "") + baseline + ": "
                    + Figures.counts(result.statuses(), 12) + ".");
        }
        result.notes().forEach(document::note);
    }
}
