package dev.fairing.standalone.message;

import jakarta.ws.rs.core.MultivaluedMap;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Outbound headers seen as text. Changes made on either side show on the other. */
final class StringHeaders extends AbstractMap<String, List<String>> implements MultivaluedMap<String, String> {
    private final MultivaluedMap<String, Object> headers;

    StringHeaders(MultivaluedMap<String, Object> headers) {
        this.headers = headers;
    }

    @Override
    public @Nullable String getFirst(String name) {
        Object value = headers.getFirst(name);
        return value == null ? null : HeaderValues.toText(value);
    }

    @Override
    public void putSingle(String name, String value) {
        headers.putSingle(name, value);
    }

    @Override
    public void add(String name, String value) {
        headers.add(name, value);
    }

    @Override
    public void addFirst(String name, String value) {
        headers.addFirst(name, value);
    }

    @Override
    public void addAll(String name, String... values) {
        headers.addAll(name, (Object[]) values);
    }

    @Override
    public void addAll(String name, List<String> values) {
        headers.addAll(name, values.toArray());
    }

    @Override
    public boolean equalsIgnoreValueOrder(MultivaluedMap<String, String> other) {
        return new HeaderMap<String>(this).equalsIgnoreValueOrder(other);
    }

    @Override
    public boolean containsKey(Object name) {
        return headers.containsKey(name);
    }

    @Override
    public @Nullable List<String> get(Object name) {
        return texts(headers.get(name));
    }

    @Override
    public @Nullable List<String> put(String name, List<String> values) {
        return texts(headers.put(name, new ArrayList<>(values)));
    }

    @Override
    public @Nullable List<String> remove(Object name) {
        return texts(headers.remove(name));
    }

    @Override
    public Set<String> keySet() {
        return headers.keySet();
    }

    @Override
    public Set<Entry<String, List<String>>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return headers.size();
            }

            @Override
            public Iterator<Entry<String, List<String>>> iterator() {
                Iterator<Entry<String, List<Object>>> fields =
                        headers.entrySet().iterator();
                return new Iterator<>() {
                    @Override
                    public boolean hasNext() {
                        return fields.hasNext();
                    }

                    @Override
                    public Entry<String, List<String>> next() {
                        Entry<String, List<Object>> field = fields.next();
                        return new SimpleImmutableEntry<>(field.getKey(), new Texts(field.getValue()));
                    }

                    @Override
                    public void remove() {
                        fields.remove();
                    }
                };
            }
        };
    }

    private static @Nullable List<String> texts(@Nullable List<Object> values) {
        return values == null ? null : new Texts(values);
    }

    private static final class Texts extends AbstractList<String> {
        private final List<Object> values;

        Texts(List<Object> values) {
            this.values = values;
        }

        @Override
        public int size() {
            return values.size();
        }

        @Override
        public String get(int index) {
            return HeaderValues.toText(values.get(index));
        }

        @Override
        public String set(int index, String text) {
            return HeaderValues.toText(values.set(index, text));
        }

        @Override
        public void add(int index, String text) {
            values.add(index, text);
        }

        @Override
        public String remove(int index) {
            return HeaderValues.toText(values.remove(index));
        }
    }
}
