package dev.fairing.standalone.binding;

import dev.fairing.core.reflection.Generics;
import dev.fairing.standalone.linking.ValueSource;
import dev.fairing.standalone.model.Problems;
import dev.fairing.standalone.multipart.FormParts;
import dev.fairing.standalone.request.RequestState;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Cookie;
import jakarta.ws.rs.core.EntityPart;
import jakarta.ws.rs.core.PathSegment;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Links a {@code @QueryParam} or one of its kind: from its texts, or its default, to a value of its type. */
final class ParamBinder {
    /** Builds the whole value from the values of the texts, of which there may be none. */
    private record Shape(Type element, boolean many, Function<List<Object>, @Nullable Object> build) {}

    private final Converters converters;

    ParamBinder(Converters converters) {
        this.converters = converters;
    }

    @Nullable
    ValueSource bind(Slot slot, Param param, Problems problems) {
        Converters.Converter whole = converters.provided(slot.type(), slot.annotations());
        Shape shape = whole != null ? single(slot.type()) : shapeOf(slot.type());
        Class<?> element = Generics.erase(shape.element);
        boolean decoded = !slot.encoded();
        DefaultValue defaultValue = slot.find(DefaultValue.class);
        String fallback = defaultValue == null ? null : defaultValue.value();

        if (whole == null && element == PathSegment.class && param.kind() == Param.Kind.PATH) {
            return call -> {
                List<Object> segments = List.copyOf(RequestState.of(call).uri().pathSegments(param.name(), decoded));
                return shape.build.apply(
                        shape.many || segments.isEmpty()
                                ? segments
                                : segments.subList(segments.size() - 1, segments.size()));
            };
        }
        if (whole == null && element == Cookie.class && param.kind() == Param.Kind.COOKIE) {
            List<Object> absent = fallback == null
                    ? List.of()
                    : List.of(new Cookie.Builder(param.name()).value(fallback).build());
            return call -> {
                List<Object> cookies = List.copyOf(param.cookies(RequestState.of(call)));
                return shape.build.apply(cookies.isEmpty() ? absent : cookies);
            };
        }

        if (whole == null
                && param.kind() == Param.Kind.FORM
                && (element == EntityPart.class || element == InputStream.class)) {
            return call -> shape.build.apply(FormParts.named(RequestState.of(call), param.name()).stream()
                    .limit(shape.many ? Long.MAX_VALUE : 1)
                    .<Object>map(part -> element == EntityPart.class ? part : part.getContent())
                    .toList());
        }
        Converters.Converter converter = whole != null ? whole : converters.find(shape.element, slot.annotations());
        if (converter == null) {
            problems.add(
                    slot.where(),
                    param + " has the type " + slot.type().getTypeName() + ", which cannot be made from text",
                    "Give " + element.getSimpleName()
                            + " a public constructor, valueOf or fromString that takes a String, or register a ParamConverterProvider");
            return null;
        }
        if (fallback != null && !converter.lazy()) {
            try {
                converter.conversion().apply(fallback);
            } catch (Throwable e) {
                problems.add(
                        slot.where(),
                        "the default \"" + fallback + "\" of " + param + " is no " + element.getSimpleName() + " (" + e
                                + ")",
                        "Correct the @DefaultValue");
                return null;
            }
        }
        return call -> {
            List<String> texts = param.values(RequestState.of(call), decoded);
            List<Object> values = new ArrayList<>(1);
            for (int i = 0; i < texts.size() && (shape.many || i == 0); i++) {
                add(values, converter, texts.get(i), param, element);
            }
            if (values.isEmpty() && fallback != null) {
                add(values, converter, fallback, param, element);
            }
            return shape.build.apply(values);
        };
    }

    private static void add(
            List<Object> values, Converters.Converter converter, String text, Param param, Class<?> type)
            throws Throwable {
        try {
            Object value = converter.conversion().apply(text);
            if (value != null) {
                values.add(value);
            }
        } catch (WebApplicationException e) {
            throw e;
        } catch (Exception e) {
            String message = param + " is not a valid " + type.getSimpleName();
            throw param.kind().status == 404 ? new NotFoundException(message, e) : new BadRequestException(message, e);
        }
    }

    private static Shape shapeOf(Type type) {
        Class<?> raw = Generics.erase(type);
        if (raw == List.class || raw == Collection.class) {
            return new Shape(Generics.argument(type, raw), true, Collections::unmodifiableList);
        } else if (raw == Set.class) {
            return new Shape(
                    Generics.argument(type, raw),
                    true,
                    values -> Collections.unmodifiableSet(new LinkedHashSet<>(values)));
        } else if (raw == SortedSet.class) {
            return new Shape(
                    Generics.argument(type, raw),
                    true,
                    values -> Collections.unmodifiableSortedSet(new TreeSet<>(values)));
        } else if (raw.isArray()) {
            return new Shape(raw.getComponentType(), true, values -> toArray(raw.getComponentType(), values));
        } else if (raw == Optional.class) {
            Shape inner = shapeOf(Generics.argument(type, raw));
            return new Shape(
                    inner.element,
                    inner.many,
                    values -> values.isEmpty() ? Optional.empty() : Optional.ofNullable(inner.build.apply(values)));
        } else if (raw == OptionalInt.class) {
            return new Shape(
                    int.class,
                    false,
                    values -> values.isEmpty() ? OptionalInt.empty() : OptionalInt.of((Integer) values.get(0)));
        } else if (raw == OptionalLong.class) {
            return new Shape(
                    long.class,
                    false,
                    values -> values.isEmpty() ? OptionalLong.empty() : OptionalLong.of((Long) values.get(0)));
        } else if (raw == OptionalDouble.class) {
            return new Shape(
                    double.class,
                    false,
                    values -> values.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of((Double) values.get(0)));
        }
        return single(type);
    }

    private static Shape single(Type type) {
        Class<?> raw = Generics.erase(type);
        Object absent = raw == Optional.class ? Optional.empty() : Array.get(Array.newInstance(raw, 1), 0);
        return new Shape(type, false, values -> values.isEmpty() ? absent : values.get(0));
    }

    private static Object toArray(Class<?> element, List<Object> values) {
        Object array = Array.newInstance(element, values.size());
        for (int i = 0; i < values.size(); i++) {
            Array.set(array, i, values.get(i));
        }
        return array;
    }
}
