package dev.fairing.standalone.message;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.ws.rs.core.MultivaluedMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HeaderMapTest {
    private final HeaderMap<Object> headers = new HeaderMap<>();

    @Test
    void namesKeepTheirOrderAndFirstSpelling() {
        headers.add("Zebra", 1);
        headers.add("apple", 2);
        headers.addFirst("ZEBRA", 0);
        headers.putSingle("APPLE", 3);

        assertThat(headers).containsExactly(Map.entry("Zebra", List.of(0, 1)), Map.entry("apple", List.of(3)));
    }

    @Test
    void aNameIsFoundAndRemovedInAnyCase() {
        List.of("a", "b", "c", "d").forEach(name -> headers.add(name, name));

        assertThat(headers.getFirst("A")).isEqualTo("a");
        assertThat(headers.remove("A")).containsExactly("a");
        assertThat(headers.keySet().remove("B")).isTrue();
        assertThat(headers.keySet().removeAll(List.of("C", "X", "Y"))).isTrue();
        assertThat(headers.keySet()).containsExactly("d");
    }

    @Test
    void aNullValueAddsTheNameAlone() {
        headers.add("a", null);

        assertThat(headers.get("a")).isEmpty();
        assertThat(headers.getFirst("a")).isNull();
    }

    @Test
    void aCopyHasListsOfItsOwn() {
        headers.add("a", 1);
        new HeaderMap<Object>(headers).add("a", 2);

        assertThat(headers.get("a")).containsExactly(1);
    }

    @Test
    void comparingWithoutOrderStillCountsRepeats() {
        headers.addAll("a", 1, 1, 2);

        assertThat(headers.equalsIgnoreValueOrder(new HeaderMap<>(Map.of("A", List.of(2, 1, 1)))))
                .isTrue();
        assertThat(headers.equalsIgnoreValueOrder(new HeaderMap<>(Map.of("A", List.of(2, 2, 1)))))
                .isFalse();
    }

    @Test
    void theTextViewIsLiveInBothDirections() {
        MultivaluedMap<String, String> texts = OutboundHeaders.stringHeaders(headers);
        headers.add("a", "1");
        texts.add("b", "2");
        texts.get("A").add("3");

        assertThat(texts).containsExactly(Map.entry("a", List.of("1", "3")), Map.entry("b", List.of("2")));
        assertThat(headers.getFirst("b")).isEqualTo("2");
    }
}
