package dev.fairing.verify;

import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.UUID;
import java.util.regex.Pattern;

/** Decides whether a value could be one more of those that the baseline has given. Only such a value is noise. */
final class Likeness {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,40}(\\.\\d{1,40})?([eE][-+]?\\d{1,2})?");
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d.*");

    /** Numbers above this that lie close together are a clock or the like, and not a count. */
    private static final double LARGE = 1e6;

    private Likeness() {}

    static boolean ofWord(Collection<String> known, String word) {
        if (known.stream().allMatch(each -> NUMBER.matcher(each).matches())) {
            return NUMBER.matcher(word).matches() && ofNumber(known, Double.parseDouble(word));
        }
        if (known.stream().allMatch(each -> UUID.matcher(each).matches())) {
            return UUID.matcher(word).matches();
        }
        if (known.stream().allMatch(each -> DATE.matcher(each).matches())) {
            return DATE.matcher(word).matches() && ofDate(known, word);
        }
        boolean hadDigits = known.stream().allMatch(Likeness::hasDigit);
        boolean sameLength = known.stream().anyMatch(each -> each.length() == word.length());
        // A random id may happen to have only digits, or none. It still has the length of the others.
        return ofSize(known.stream().mapToInt(String::length).summaryStatistics(), word.length())
                && (sameLength
                        || (!NUMBER.matcher(word).matches() && hadDigits == hasDigit(word))
                        || known.stream().anyMatch(each -> hasDigit(each) != hadDigits));
    }

    private static boolean hasDigit(String word) {
        return word.chars().anyMatch(Character::isDigit);
    }

    private static boolean ofNumber(Collection<String> known, double number) {
        DoubleSummaryStatistics seen =
                known.stream().mapToDouble(Double::parseDouble).summaryStatistics();
        double largest = Math.max(Math.abs(seen.getMin()), Math.abs(seen.getMax()));
        if (largest > LARGE && seen.getMax() - seen.getMin() < largest / 100) {
            return Math.abs(number - seen.getMax()) < largest / 10;
        }
        boolean neverSmall =
                seen.getMin() >= 10 || (seen.getMin() > 0 && known.stream().allMatch(each -> each.contains(".")));
        return Math.abs(number) <= 100 * Math.max(largest, 10)
                && !(number == 0 && neverSmall)
                && !(number < 0 && seen.getMin() >= 0);
    }

    /** It is written the same way, but for its fraction of a second, and is not years from dates that are close together. */
    private static boolean ofDate(Collection<String> known, String date) {
        IntSummaryStatistics years = known.stream().mapToInt(Likeness::yearOf).summaryStatistics();
        return known.stream().map(Likeness::formOf).anyMatch(formOf(date)::equals)
                && (years.getMin() != years.getMax() || Math.abs(yearOf(date) - years.getMin()) <= 1);
    }

    private static int yearOf(String date) {
        return Integer.parseInt(date.substring(0, 4));
    }

    private static String formOf(String date) {
        return date.replaceFirst("(:\\d\\d)\\.\\d+", "$1").replaceAll("\\d", "0");
    }

    /** For the length of a text, an array or a set of keys. */
    static boolean ofSize(IntSummaryStatistics known, int size) {
        return 2L * size >= known.getMin() && size <= 2L * known.getMax() + 2;
    }
}
