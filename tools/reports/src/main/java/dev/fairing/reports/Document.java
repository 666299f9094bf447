package dev.fairing.reports;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/** A report that is written once, and shown either as text for a terminal or as a web page. */
public final class Document {
    /** How a paragraph is set off on a page. Its name is a class of the style sheet. */
    public enum Tone {
        PLAIN,
        NOTE,
        GOOD,
        BAD
    }

    public sealed interface Block {}

    public record Heading(String text) implements Block {}

    public record Paragraph(String text, Tone tone) implements Block {}

    /** Lines that belong together. The first is their title. */
    public record Listing(List<String> lines) implements Block {}

    /** The first row has the headings. */
    public record Table(List<List<String>> rows, IntPredicate isText) implements Block {}

    /** Charts side by side, which a terminal leaves out. */
    public record Charts(List<Chart> charts) implements Block {}

    public record Chart(String title, List<Bar> bars) {}

    public record Bar(String label, Spread value, String text) {}

    final String title;
    final List<Block> blocks = new ArrayList<>();

    public Document(String title) {
        this.title = title;
    }

    public void add(Block block) {
        blocks.add(block);
    }

    public void say(String text) {
        add(new Paragraph(text, Tone.PLAIN));
    }

    public void note(String text) {
        add(new Paragraph(text, Tone.NOTE));
    }

    public String toText() {
        List<String> lines = new ArrayList<>(List.of(title, ""));
        for (Block block : blocks) {
            if (block instanceof Heading heading) {
                skipLine(lines);
                lines.addAll(List.of(heading.text, "-".repeat(heading.text.length())));
            } else if (block instanceof Paragraph paragraph) {
                lines.add(
                        paragraph.tone == Tone.NOTE && !paragraph.text.startsWith(" ")
                                ? "Note: " + paragraph.text
                                : paragraph.text);
            } else if (block instanceof Listing listing) {
                lines.add(listing.lines.get(0));
                listing.lines.stream().skip(1).forEach(line -> lines.add("    " + line));
            } else if (block instanceof Table table) {
                skipLine(lines);
                lines.addAll(Columns.of(table.rows, table.isText));
                skipLine(lines);
            }
        }
        return lines.stream()
                        .map(Figures::printable)
                        .collect(Collectors.joining("\n"))
                        .stripTrailing() + "\n";
    }

    private static void skipLine(List<String> lines) {
        if (!lines.get(lines.size() - 1).isEmpty()) {
            lines.add("");
        }
    }

    /** The page needs no network and has no script. */
    public void writePage(Path file) {
        try {
            Files.writeString(file, Page.of(this));
        } catch (IOException e) {
            throw new ToolException("Cannot write " + file, e);
        }
    }
}
