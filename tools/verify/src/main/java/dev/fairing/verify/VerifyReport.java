package dev.fairing.verify;

import dev.fairing.reports.Document;
import dev.fairing.reports.Figures;
import dev.fairing.requests.Secrets;
import dev.fairing.requests.address.Url;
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
    public VerifyReport(Verification result, String baseline, String candidate) {
        this.result = result;
        this.baseline = baseline;
        this.candidate = candidate;
    }

    public static Document of(Verification result, Url baseline, Url candidate) {
        Document document =
                new Document("The replies of " + origin(candidate) + " against the baseline " + origin(baseline));
        VerifyReport report = new VerifyReport(result, "baseline", "candidate");
        report.addHeadline(
                document, result.routes().atWork().size(), result.routes().count());
        report.addDoubts(document);
        report.addFaults(document);
        report.addLeftOut(document);
        return document;
    }

    private static String origin(Url url) {
        return Secrets.hide(url.toString().replaceFirst("\\?.*", ""));
    }

    static String requests(long count) {
        return Figures.count((double) count) + (count == 1 ? " request" : " requests");
    }

    /** The last two arguments are how many routes gave a successful reply, and how many there are. */
    public void addHeadline(Document document, long atWork, long routes) {
        String headline = switch (result.verdict()) {
            case DIFFERENT ->
                "The replies differ, for " + Figures.count((double) result.different()) + " of "
                        + requests(result.compared()) + ".";
            case SAME ->
                "The replies are the same, for " + requests(result.compared()) + ". " + Figures.count((double) atWork)
                        + " of " + Figures.count((double) routes) + (routes == 1 ? " route" : " routes")
                        + " gave a successful reply.";
            case NOTHING_PROVED ->
                "Nothing was proved."
                        + (result.unchecked().isEmpty() ? "" : " Some requests got no reply that could be compared.");
        };
        document.add(new Document.Paragraph(
                Stream.of(Stream.of(headline), Stream.ofNullable(result.stoppedBy()), result.doubts().stream())
                        .flatMap(each -> each)
                        .collect(Collectors.joining(" ")),
                result.same() ? Document.Tone.GOOD : Document.Tone.BAD));
    }

    public void addDoubts(Document document) {
        List<String> names = result.routes().onlyErrors();
        if (!names.isEmpty()) {
            document.note(
                    "Only errors were compared for " + names.stream().limit(5).collect(Collectors.joining(", "))
                            + (names.size() > 5 ? " and " + Figures.count(names.size() - 5) + " more" : "")
                            + ". If that is not meant, check the paths, the values and the login.");
        }
    }

    public void addFaults(Document document) {
        addGroups(document, "Differences", result.differences());
        addGroups(document, "Requests that prove nothing", result.unchecked());
        if (Stream.concat(result.differences().stream(), result.unchecked().stream())
                .anyMatch(group -> group.curl().contains("'\"$"))) {
            document.note("A curl line reads each secret header from the shell variable that it names.");
        }
        if (result.hidesValues()
                && !(result.differences().isEmpty() && result.unchecked().isEmpty())) {
            document.note("Parameters, bodies and values that could be secrets are hidden. --reveal shows them.");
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

    public void addLeftOut(Document document) {
        if (result.compared() > 0) {
            document.add(new Document.Heading("What the comparison ignored"));
            document.say(
                    "Always: Date, hop-by-hop headers, framing, the reason phrase, the order of headers, and JSON's spacing, escapes and order of keys."
                            + (result.ignored().isEmpty() ? " Nothing else." : " And:"));
        }
        for (Verification.Group group : result.ignored()) {
            String title =
                    group.place() + " (" + group.what() + "), in " + requests(group.requests()) + ": " + names(group);
            // What varies from reply to reply is often a token.
            document.add(new Document.Listing(
                    result.hidesValues()
                            ? List.of(title)
                            : List.of(
                                    title,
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
