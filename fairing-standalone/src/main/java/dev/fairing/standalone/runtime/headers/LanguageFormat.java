package dev.fairing.standalone.runtime.headers;

import java.util.Locale;
import java.util.regex.Pattern;

/** Language tags, as in BCP 47. */
final class LanguageFormat {
    private static final Pattern TAG = Pattern.compile("[A-Za-z]{1,8}+(?:-[A-Za-z0-9]{1,8}+){0,15}+");

    private LanguageFormat() {}

    static Locale parse(String text) {
        String tag = text.trim();
        if (tag.equals("*")) {
            return new Locale(tag);
        }
        if (!TAG.matcher(tag).matches()) {
            throw Syntax.invalid("language", text, "expected a tag such as en-GB, of at most 16 parts");
        }
        return Locale.forLanguageTag(tag);
    }

    static String print(Locale locale) {
        String language = locale.getLanguage();
        // toLanguageTag would print "und" for the wildcard, and for the common slip new Locale("en-US").
        if (language.equals("*") || language.contains("-")) {
            return Syntax.token("language", language);
        }
        return locale.toLanguageTag();
    }
}
