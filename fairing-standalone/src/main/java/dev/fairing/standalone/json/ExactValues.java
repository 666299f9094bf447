package dev.fairing.standalone.json;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.type.ArrayType;
import java.util.Set;

/** Wraps those of Jackson's deserializers that can change a value, where no setting of Jackson's stops that. */
final class ExactValues extends BeanDeserializerModifier {
    private static final Set<Class<?>> NUMBERS =
            Set.of(Byte.class, Float.class, Double.class, Number.class, byte[].class, float[].class, double[].class);

    @Override
    public JsonDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription described, JsonDeserializer<?> usual) {
        Class<?> type = described.getBeanClass();
        if (type.isPrimitive() || NUMBERS.contains(type)) {
            return new ExactNumbers(usual);
        }
        return ExactTimes.covers(type) ? new ExactTimes(usual) : usual;
    }

    @Override
    public JsonDeserializer<?> modifyArrayDeserializer(
            DeserializationConfig config, ArrayType type, BeanDescription described, JsonDeserializer<?> usual) {
        return NUMBERS.contains(type.getRawClass()) ? new ExactNumbers(usual) : usual;
    }
}
