package dev.fairing.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogTest {
    @Test
    void everyRatioComparesServersThatItsCaseRuns() {
        assertThat(Catalog.RATIOS).allSatisfy(ratio -> {
            assertThat(Catalog.CASES).contains(ratio.measured());
            assertThat(ratio.measured().servers()).contains(ratio.dividend(), ratio.divisor());
        });
    }

    @Test
    void aServersNameSelectsItsVariantsAndNotItsSiblings() {
        assertThat(Case.select(Catalog.CASES, List.of("greeting", "routes"), List.of("fairing")))
                .flatMap(Case::servers)
                .containsExactly(Catalog.FAIRING, Catalog.FAIRING_500, Catalog.FAIRING_5);
    }

    @Test
    void aSelectionThatRunsNothingIsRefused() {
        assertThatThrownBy(() -> Case.select(Catalog.CASES, List.of("greting"), List.of()))
                .hasMessageContainingAll("--cases", "greting", "greeting");
        assertThatThrownBy(() -> Case.select(Catalog.CASES, List.of("post"), List.of("jetty")))
                .hasMessageContaining("None of the servers [jetty]");
    }

    @Test
    void theOrderIsTwoKilobytes() {
        assertThat(Orders.json(2).length()).isBetween(2000, 2100);
    }

    @Test
    void asManyRoutesAreGeneratedAsAskedFor(@TempDir Path folder) throws IOException, ClassNotFoundException {
        long routes = 0;
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            for (String name : RouteClasses.compile(15, folder)) {
                routes += Arrays.stream(loader.loadClass(name).getMethods())
                        .filter(method -> method.isAnnotationPresent(jakarta.ws.rs.GET.class))
                        .count();
            }
        }
        assertThat(routes).isEqualTo(15);
    }
}
