package dev.fairing.cache.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.LinkException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CacheFlagsTest {
    private static Rule ruleOf(String flag) {
        return new CacheFlags(flag, null).entryFor(String.class, "find").rule();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            String#find=5s                          | PT5S   | false
            ' Other#a=1s , String#find = 1M:Shared,' | PT1M   | true
            java.lang.String#find=250ms             | PT0.25S | false
            String#find=1s,java.lang.String#find=24h | PT24H  | false
            """)
    void aRuleIsReadHoweverItIsSpaced(String flag, Duration life, boolean shared) {
        assertThat(ruleOf(flag)).extracting(Rule::life, Rule::shared).containsExactly(life, shared);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            String=5s                     | Write each route as
            String#find                   | Write each route as
            String#find=5s:public         | Write each route as
            String#find=5s;Other#a=1s     | Write each route as
            String#find=5                 | is not a time
            String#find=-1s               | is not a time
            String#find=0s                | out of range
            String#find=99999999h         | out of range
            String#find=5s,String#find=1m | named twice
            """)
    void aMistakeIsNamed(String flag, String message) {
        assertThatThrownBy(() -> new CacheFlags(flag, null))
                .isInstanceOf(LinkException.class)
                .hasMessageContainingAll("-Dfairing.cache has", message);
    }

    @Test
    void theSizeHasAUnitAndFitsTheHeap() {
        assertThat(Stream.of("2MiB", " 2mb", "2m", "2048k").map(size -> new CacheFlags("", size).maxBytes()))
                .containsOnly(2L << 20);
        assertThat(new CacheFlags("", null).maxBytes()).isBetween(1L, 64L << 20);
        for (String size : List.of("", "64", "0m", "999999g", "1.5g")) {
            assertThatThrownBy(() -> new CacheFlags("", size)).hasMessageContaining("-Dfairing.cacheSize is");
        }
    }

    @Test
    void aNameThatFitsTwoClassesIsAProblem() {
        CacheFlags flags = new CacheFlags("List#find=5s", null);
        flags.entryFor(List.class, "find");
        assertThat(flags.problems()).isEmpty();
        flags.entryFor(Size.List.class, "find");
        assertThat(flags.problems()).singleElement().asString().endsWith("Add the package.");
    }

    private interface Size {
        interface List {}
    }

    @Test
    void aMangledFlagIsRefusedOrMeansWhatItSays() {
        SplittableRandom random = new SplittableRandom(26);
        for (int i = 0; i < 5_000; i++) {
            StringBuilder flag = new StringBuilder("String#find=15s:shared");
            flag.setCharAt(random.nextInt(flag.length()), (char) random.nextInt(128));
            try {
                CacheFlags.Entry entry = new CacheFlags(flag.toString(), null).entryFor(String.class, "find");
                if (entry != null) {
                    assertThat(entry.name() + "=" + entry.rule())
                            .isEqualToIgnoringCase(flag.toString().replaceAll("[\\s\\x1c-\\x1f]", ""));
                }
            } catch (LinkException refused) {
                assertThat(refused).hasMessageStartingWith("-Dfairing.cache has");
            }
        }
    }
}
