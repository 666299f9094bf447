package dev.fairing.standalone.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Refuses what Jackson would have to guess about a value of {@code java.time}: the unit of a bare number, the day of an
 * instant, or what to do with a zone that the type cannot hold. A property whose {@code @JsonFormat} names a shape or a
 * pattern has said how it is written, and is left to Jackson.
 */
final class ExactTimes extends DelegatingDeserializer {
    private static final Set<Class<?>> TYPES = Set.of(
            Instant.class,
            OffsetDateTime.class,
            ZonedDateTime.class,
            LocalDateTime.class,
            LocalDate.class,
            LocalTime.class,
            Duration.class);
    private static final Pattern BARE_NUMBER = Pattern.compile("\\s*+[-+]?+[\\d.]*+\\s*+");

    ExactTimes(JsonDeserializer<?> usual) {
        super(usual);
    }

    static boolean covers(Class<?> type) {
        return TYPES.contains(type);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> usual) {
        return new ExactTimes(usual);
    }

    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property)
            throws JsonMappingException {
        JsonFormat.Value format = findFormatOverrides(context, property, handledType());
        return format.hasPattern() || (format.hasShape() && format.getShape() != JsonFormat.Shape.STRING)
                ? context.handleSecondaryContextualization(_delegatee, property, context.constructType(handledType()))
                : super.createContextual(context, property);
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        if (parser.currentToken().isNumeric()
                || (parser.hasToken(JsonToken.VALUE_STRING) && isUnclear(parser.getText()))) {
            return context.reportInputMismatch(
                    this, "Expected the ISO text of a %s", handledType().getSimpleName());
        }
        return super.deserialize(parser, context);
    }

    private boolean isUnclear(String text) {
        Class<?> type = handledType();
        return BARE_NUMBER.matcher(text).matches()
                || ((type == LocalDate.class || type == LocalTime.class) && text.contains("T"))
                || (type == LocalDateTime.class && text.strip().endsWith("Z"));
    }
}
