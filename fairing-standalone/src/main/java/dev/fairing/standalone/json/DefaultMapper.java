package dev.fairing.standalone.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.databind.util.StdDateFormat;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.fasterxml.jackson.module.paramnames.ParameterNamesModule;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The mapper of an application that gives none. It refuses a value that Jackson's defaults would silently change. */
public final class DefaultMapper {
    private static final String MODULES = "com.fasterxml.jackson.module.";

    private record Sample(long number, String text) {}

    private DefaultMapper() {}

    /** A new mapper, which has written something once so that the first reply need not load its serializers. */
    public static ObjectMapper rehearsed() {
        ObjectMapper mapper = create();
        try {
            mapper.writeValue(OutputStream.nullOutputStream(), new Sample(1, "a"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return mapper;
    }

    private static ObjectMapper create() {
        ObjectMapper mapper = new ObjectMapper()
                .registerModules(
                        new Jdk8Module(),
                        new JavaTimeModule(),
                        new ParameterNamesModule(),
                        new SimpleModule("fairing-exact-values").setDeserializerModifier(new ExactValues()))
                .registerModules(languageModules())
                .disable(
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                        DeserializationFeature.ACCEPT_FLOAT_AS_INT,
                        DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .enable(
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                        DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .disable(
                        SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
                        SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
                .configure(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS, true)
                .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false)
                .setDateFormat(new StdDateFormat().withLenient(false));
        for (LogicalType type :
                List.of(LogicalType.Integer, LogicalType.Float, LogicalType.Boolean, LogicalType.DateTime)) {
            mapper.coercionConfigFor(type)
                    .setCoercion(CoercionInputShape.EmptyString, CoercionAction.Fail)
                    .setAcceptBlankAsEmpty(true);
        }
        mapper.coercionConfigFor(LogicalType.Boolean).setCoercion(CoercionInputShape.Integer, CoercionAction.Fail);
        for (Class<?> type : List.of(char.class, Character.class)) {
            mapper.coercionConfigFor(type).setCoercion(CoercionInputShape.Integer, CoercionAction.Fail);
        }
        return mapper;
    }

    /** Only these are looked for: any module that happens to be on the class path would change replies unasked. */
    private static List<com.fasterxml.jackson.databind.Module> languageModules() {
        List<com.fasterxml.jackson.databind.Module> modules = new ArrayList<>();
        for (String name : List.of("kotlin.KotlinModule", "scala.DefaultScalaModule")) {
            try {
                Class<?> module = ifPresent(MODULES + name);
                if (module != null) {
                    modules.add((com.fasterxml.jackson.databind.Module)
                            module.getConstructor().newInstance());
                }
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("Jackson's " + name + " cannot be made. Set an objectMapper", e);
            }
        }
        // Jackson would write Groovy's interpolated text as an object that lists its pieces.
        Class<?> interpolated = ifPresent("groovy.lang.GString");
        if (interpolated != null) {
            modules.add(new SimpleModule("fairing-groovy").addSerializer(interpolated, ToStringSerializer.instance));
        }
        return modules;
    }

    private static @Nullable Class<?> ifPresent(String name) {
        try {
            return Class.forName(name, false, DefaultMapper.class.getClassLoader());
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }
}
