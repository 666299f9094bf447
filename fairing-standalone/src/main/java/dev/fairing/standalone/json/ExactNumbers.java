package dev.fairing.standalone.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a number that is out of its type's range: Jackson would read 200 into a byte as -56, and 1e400 into a double as
 * infinity. Where no type is declared, a fraction is a Double only if that keeps its digits.
 */
final class ExactNumbers extends DelegatingDeserializer {
    ExactNumbers(JsonDeserializer<?> usual) {
        super(usual);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> usual) {
        return new ExactNumbers(usual);
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        return _delegatee.deserialize(new InRange(parser), context);
    }

    /** A primitive that the JSON leaves out is zero or false, as a field is in Java. Only a null for it is refused. */
    @Override
    public @Nullable Object getAbsentValue(DeserializationContext context) throws JsonMappingException {
        return handledType().isPrimitive() ? ClassUtil.defaultValue(handledType()) : super.getAbsentValue(context);
    }

    private static final class InRange extends JsonParserDelegate {
        InRange(JsonParser parser) {
            super(parser);
        }

        @Override
        public byte getByteValue() throws IOException {
            byte value = delegate.getByteValue();
            require(value == delegate.getIntValue() && hasToken(JsonToken.VALUE_NUMBER_INT), byte.class);
            return value;
        }

        @Override
        public float getFloatValue() throws IOException {
            float value = delegate.getFloatValue();
            require(keepsItsSize(value), float.class);
            return value;
        }

        @Override
        public double getDoubleValue() throws IOException {
            double value = delegate.getDoubleValue();
            require(keepsItsSize(value), double.class);
            return value;
        }

        private boolean keepsItsSize(double value) throws IOException {
            return Double.isFinite(value)
                    && (value != 0 || delegate.getDecimalValue().signum() == 0);
        }

        @Override
        public Number getNumberValue() throws IOException {
            if (!hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
                return delegate.getNumberValue();
            }
            BigDecimal exact = delegate.getDecimalValue();
            double near = exact.doubleValue();
            return Double.isFinite(near) && BigDecimal.valueOf(near).compareTo(exact) == 0 ? (Number) near : exact;
        }

        private void require(boolean fits, Class<?> type) throws InputCoercionException {
            if (!fits) {
                throw new InputCoercionException(this, "The number does not fit a " + type, currentToken(), type);
            }
        }
    }
}
