package dev.fairing.standalone.message;

import jakarta.ws.rs.core.MultivaluedMap;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Headers by name, in any case. Names keep their order of insertion and their first spelling.
 *
 * <p>A look-up is a scan, since a message has too few headers to repay hashing. As in {@code MultivaluedHashMap}, adding
 * a null value adds the name alone, and null is a legal name. Not thread-safe.
 */
public final class HeaderMap<V> extends AbstractMap<String, List<V>> implements MultivaluedMap<String, V> {
    private final List<Entry<String, List<V>>> fields = new ArrayList<>();

    public HeaderMap() {}

    /** Copies the names and the lists. The values themselves are shared. */
    public HeaderMap(Map<String, ? extends List<? extends V>> headers) {
        headers.forEach((name, values) -> valuesOf(name).addAll(values));
    }

    @Override
    public int size() {
        return fields.size();
    }

    @Override
    public boolean containsKey(@Nullable Object name) {
        return indexOf(name) >= 0;
    }

    @Override
    public @Nullable List<V> get(@Nullable Object name) {
        int index = indexOf(name);
        return index < 0 ? null : fields.get(index).getValue();
    }

    @Override
    public @Nullable V getFirst(String name) {
        List<V> values = get(name);
        return values == null || values.isEmpty() ? null : values.get(0);
    }

    @Override
    public @Nullable List<V> put(String name, List<V> values) {
        Objects.requireNonNull(values, "A header's list of values must not be null");
        int index = indexOf(name);
        if (index >= 0) {
            return fields.get(index).setValue(values);
        }
        append(name, values);
        return null;
    }

    @Override
    public void putSingle(String name, @Nullable V value) {
        List<V> values = new ArrayList<>(1);
        if (value != null) {
            values.add(value);
        }
        put(name, values);
    }

    @Override
    public void add(String name, @Nullable V value) {
        List<V> values = valuesOf(name);
        if (value != null) {
            values.add(value);
        }
    }

    @Override
    public void addFirst(String name, @Nullable V value) {
        List<V> values = valuesOf(name);
        if (value != null) {
            values.add(0, value);
        }
    }

    @Override
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final void addAll(String name, V... values) {
        addAll(name, Arrays.asList(values));
    }

    @Override
    public void addAll(String name, List<V> values) {
        // The copy lets a caller pass a list that this map holds.
        for (V value : new ArrayList<>(values)) {
            add(name, value);
        }
    }

    @Override
    public @Nullable List<V> remove(@Nullable Object name) {
        int index = indexOf(name);
        return index < 0 ? null : fields.remove(index).getValue();
    }

    @Override
    public void clear() {
        fields.clear();
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super List<V>> action) {
        for (Entry<String, List<V>> field : fields) {
            action.accept(field.getKey(), field.getValue());
        }
    }

    @Override
    public boolean equalsIgnoreValueOrder(MultivaluedMap<String, V> other) {
        HeaderMap<V> rest = new HeaderMap<>(other);
        if (rest.size() != size()) {
            return false;
        }
        for (Entry<String, List<V>> field : fields) {
            List<V> unmatched = rest.get(field.getKey());
            if (unmatched == null || !field.getValue().stream().allMatch(unmatched::remove) || !unmatched.isEmpty()) {
                return false;
            }
        }
        return true;
    }

    @Override
    public Set<Entry<String, List<V>>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<String, List<V>>> iterator() {
                return fields.iterator();
            }

            @Override
            public int size() {
                return fields.size();
            }
        };
    }

    @Override
    public Set<String> keySet() {
        Set<String> names = super.keySet();
        // The inherited view would remove a name only by its exact spelling.
        return new AbstractSet<>() {
            @Override
            public Iterator<String> iterator() {
                return names.iterator();
            }

            @Override
            public int size() {
                return fields.size();
            }

            @Override
            public boolean contains(Object name) {
                return containsKey(name);
            }

            @Override
            public boolean remove(Object name) {
                return HeaderMap.this.remove(name) != null;
            }

            @Override
            public boolean removeAll(Collection<?> unwanted) {
                int before = fields.size();
                unwanted.stream().toList().forEach(this::remove);
                return fields.size() != before;
            }
        };
    }

    private List<V> valuesOf(String name) {
        List<V> values = get(name);
        if (values == null) {
            values = new ArrayList<>(1);
            append(name, values);
        }
        return values;
    }

    private void append(String name, List<V> values) {
        fields.add(new SimpleEntry<>(name, values));
    }

    private int indexOf(@Nullable Object name) {
        for (int i = 0; i < fields.size(); i++) {
            String key = fields.get(i).getKey();
            if (name instanceof String wanted ? wanted.equalsIgnoreCase(key) : Objects.equals(name, key)) {
                return i;
            }
        }
        return -1;
    }
}
