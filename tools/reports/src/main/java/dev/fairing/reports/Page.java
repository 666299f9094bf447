package dev.fairing.reports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Writes a document as HTML. All of its text goes through {@link #element}, which escapes it. */
public final class Page {
    private final StringBuilder html = new StringBuilder();

    private Page() {}

    static String of(Document document) throws IOException {
        Page page = new Page();
        page.element("h1", "", document.title);
        document.blocks.forEach(page::add);
        return resource(Page.class, "document.html").formatted(escape(document.title), styleSheet(), page.html);
    }

    /** That of every page of the tools. */
    public static String styleSheet() throws IOException {
        return resource(Page.class, "report.css");
    }

    public static String resource(Class<?> beside, String name) throws IOException {
        try (InputStream in = requireNonNull(beside.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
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
