package dev.fairing.standalone;

import jakarta.validation.Configuration;
import jakarta.validation.MessageInterpolator;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The validator's default way to word its messages, which loads an expression language, made at the first violation. */
final class LateMessages implements MessageInterpolator {
    private final Configuration<?> validator;
    private @Nullable MessageInterpolator made;

    LateMessages(Configuration<?> validator) {
        this.validator = validator;
    }

    private synchronized MessageInterpolator made() {
        if (made == null) {
            made = validator.getDefaultMessageInterpolator();
        }
        return made;
    }

    @Override
    public String interpolate(String template, Context context) {
        return made().interpolate(template, context);
    }

    @Override
    public String interpolate(String template, Context context, Locale locale) {
        return made().interpolate(template, context, locale);
    }
}
