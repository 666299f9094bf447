package dev.fairing.load.report;

import dev.fairing.load.run.Figures;
import dev.fairing.load.run.Spread;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Writes a document as HTML. All of its text goes through {@link #element}, which escapes it. */
final class Page {
    private final StringBuilder html = new StringBuilder();

    private Page() {}

    static String of(Document document) throws IOException {
        Page page = new Page();
        page.element("h1", "", document.title);
        document.blocks.forEach(page::add);
        return HtmlReport.resource("document.html")
                .formatted(escape(document.title), HtmlReport.resource("report.css"), page.html);
    }

    private static String escape(String text) {
        return Figures.printable(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }

    private void element(String tag, String classes, String text) {
        within(tag, classes, () -> html.append(escape(text)));
    }

    private void within(String tag, String classes, Runnable content) {
        html.append('<')
                .append(tag)
                .append(classes.isEmpty() ? "" : " class=\"" + classes + "\"")
                .append('>');
        content.run();
        html.append("</").append(tag).append(">\n");
    }

    private void add(Document.Block block) {
        if (block instanceof Document.Heading heading) {
            element("h2", "", heading.text());
        } else if (block instanceof Document.Paragraph paragraph) {
            element("p", paragraph.tone().name().toLowerCase(Locale.ROOT), paragraph.text());
        } else if (block instanceof Document.Listing listing) {
            within("div", "card listing", () -> {
                element("h3", "", listing.lines().get(0));
                listing.lines().stream().skip(1).forEach(line -> element("pre", "", line));
            });
        } else if (block instanceof Document.Table table) {
            within(
                    "div",
                    "card",
                    () -> within(
                            "table",
                            "figures wrapping",
                            () -> IntStream.range(0, table.rows().size()).forEach(row -> addRow(table, row))));
        } else if (block instanceof Document.Charts charts) {
            within(
                    "div",
                    "bar-charts",
                    () -> charts.charts().forEach(chart -> within("div", "card", () -> addChart(chart))));
        }
    }

    private void addRow(Document.Table table, int row) {
        List<String> cells = table.rows().get(row);
        within(
                "tr",
                "",
                () -> IntStream.range(0, cells.size())
                        .forEach(column -> element(
                                row == 0 ? "th" : "td", table.isText().test(column) ? "text" : "", cells.get(column))));
    }

    /** A bar ends at the median, and the line on it runs from the lowest round to the highest. */
    private void addChart(Document.Chart chart) {
        element("h3", "", chart.title());
        double scale = 100
                / chart.bars().stream()
                        .mapToDouble(bar -> bar.value().high())
                        .filter(high -> high > 0)
                        .max()
                        .orElse(1);
        for (Document.Bar bar : chart.bars()) {
            Spread value = bar.value();
            within("div", "bar", () -> {
                element("span", "", bar.label());
                element("b", "", bar.text());
                html.append(String.format(
                        Locale.ROOT,
                        "<div><i style=\"width:%.1f%%\"></i><s style=\"left:%.1f%%;width:%.1f%%\"></s></div>",
                        scale * value.median(),
                        scale * value.low(),
                        scale * (value.high() - value.low())));
            });
        }
    }
}
