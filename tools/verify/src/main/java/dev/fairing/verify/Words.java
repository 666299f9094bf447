package dev.fairing.verify;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Compares a text with several of the baseline's, word by word. Only the words that vary among those are noise. */
final class Words {
    private static final String SEPARATORS = " \t\r\n\"'<>()[]{},;=&";
    private static final Pattern LINK = Pattern.compile("/|https?://");

    /** The offsets at which the first baseline and the candidate part ways. */
    record Mismatch(int inBaseline, int inCandidate) {}

    private Words() {}

    /** Returns null if the candidate differs only in noise. */
    static @Nullable Mismatch compare(List<String> baselines, String candidate) {
        String first = baselines.get(0);
        if (baselines.contains(candidate)) {
            return null;
        }
        if (baselines.stream().allMatch(first::equals)) {
            int at = commonPrefix(first, candidate);
            return new Mismatch(at, at);
        }
        return baselines.stream().map(Words::count).distinct().count() == 1
                ? wordByWord(baselines, candidate)
                : atBothEnds(baselines, candidate);
    }

    private static boolean separates(char c) {
        return SEPARATORS.indexOf(c) >= 0;
    }

    /** A separator is a word by itself. Past the end, the word is empty. */
    private static String wordAt(String text, int start) {
        int end = start;
        while (end < text.length() && !separates(text.charAt(end))) {
            end++;
        }
        return text.substring(start, Math.min(text.length(), Math.max(end, start + 1)));
    }

    private static int count(String text) {
        int words = 0;
        for (int at = 0; at < text.length(); at += wordAt(text, at).length()) {
            words++;
        }
        return words;
    }

    private static @Nullable Mismatch wordByWord(List<String> baselines, String candidate) {
        int[] at = new int[baselines.size()];
        int own = 0;
        while (at[0] < baselines.get(0).length() || own < candidate.length()) {
            Mismatch here = new Mismatch(at[0], own);
            Set<String> known = new HashSet<>();
            for (int i = 0; i < at.length; i++) {
                String word = wordAt(baselines.get(i), at[i]);
                known.add(word);
                at[i] += word.length();
            }
            String word = wordAt(candidate, own);
            if (!known.contains(word) && (known.size() == 1 || !couldBeNext(known, word))) {
                return here;
            }
            own += word.length();
        }
        return null;
    }

    private static boolean couldBeNext(Set<String> known, String word) {
        String folder = folderOf(known);
        return !word.isEmpty()
                && word.startsWith(folder)
                && Likeness.ofWord(
                        known.stream()
                                .map(each -> each.substring(folder.length()))
                                .toList(),
                        word.substring(folder.length()));
    }

    /** Whether two texts have words of the same kinds, for a place that is known to vary although this baseline has not. */
    static boolean areAlike(String baseline, String candidate) {
        int at = 0;
        int own = 0;
        while (at < baseline.length() || own < candidate.length()) {
            String known = wordAt(baseline, at);
            String word = wordAt(candidate, own);
            if (!known.equals(word) && (known.isEmpty() || word.isEmpty() || !Likeness.ofWord(List.of(known), word))) {
                return false;
            }
            at += known.length();
            own += word.length();
        }
        return true;
    }

    /** Of links that vary, the part up to the last slash that they share is no noise. */
    private static String folderOf(Set<String> words) {
        String any = words.iterator().next();
        String shared = any.substring(
                0,
                words.stream().mapToInt(word -> commonPrefix(any, word)).min().orElse(0));
        return LINK.matcher(shared).lookingAt() ? shared.substring(0, shared.lastIndexOf('/') + 1) : "";
    }

    /** If the baseline's texts have different numbers of words, only the start and the end that they share can be compared. */
    private static @Nullable Mismatch atBothEnds(List<String> baselines, String candidate) {
        String first = baselines.get(0);
        int start = sharedStart(baselines);
        int agreed = commonPrefix(first, candidate);
        if (agreed < start) {
            return new Mismatch(agreed, agreed);
        }
        List<String> backwards =
                baselines.stream().map(text -> reversed(text.substring(start))).toList();
        int agreedAtEnd = commonPrefix(backwards.get(0), reversed(candidate.substring(start)));
        int end = sharedStart(backwards);
        if (agreedAtEnd < end) {
            return new Mismatch(first.length() - agreedAtEnd, candidate.length() - agreedAtEnd);
        }
        return Likeness.ofSize(
                        backwards.stream().mapToInt(text -> text.length() - end).summaryStatistics(),
                        candidate.length() - start - end)
                ? null
                : new Mismatch(start, start);
    }

    /** The length of the whole words with which all of the texts start. */
    private static int sharedStart(List<String> texts) {
        int length = texts.stream()
                .mapToInt(text -> commonPrefix(texts.get(0), text))
                .min()
                .orElse(0);
        while (length > 0 && !separates(texts.get(0).charAt(length - 1))) {
            length--;
        }
        return length;
    }

    private static String reversed(String text) {
        return new StringBuilder(text).reverse().toString();
    }

    private static int commonPrefix(String one, String other) {
        int length = 0;
        while (length < Math.min(one.length(), other.length()) && one.charAt(length) == other.charAt(length)) {
            length++;
        }
        return length;
    }
}
