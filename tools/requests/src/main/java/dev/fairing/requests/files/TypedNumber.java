package dev.fairing.requests.files;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ValueNode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A number of JSON as it was written, so that 1.10, 1.1 and 11e-1 all differ. */
public final class TypedNumber extends ValueNode {
    private final String typed;

    public TypedNumber(String typed) {
        this.typed = typed;
    }

    @Override
    public JsonNodeType getNodeType() {
        return JsonNodeType.NUMBER;
    }

    @Override
    public JsonToken asToken() {
        return JsonToken.VALUE_NUMBER_FLOAT;
    }

    @Override
    public String asText() {
        return typed;
    }

    @Override
    public void serialize(JsonGenerator out, SerializerProvider unused) throws IOException {
        out.writeNumber(typed);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TypedNumber number && typed.equals(number.typed);
    }

    @Override
    public int hashCode() {
        return typed.hashCode();
    }
}
