package dev.fairing.examples.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.dropwizard.FairingConnectorFactory;
import dev.fairing.testkit.Manual;
import dev.fairing.testkit.Manual.Snippet;
import dev.fairing.testkit.Repository;
import io.dropwizard.configuration.YamlConfigurationFactory;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.server.DefaultServerFactory;
import io.dropwizard.jackson.Jackson;
import io.dropwizard.validation.BaseValidator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** ProgramsTest runs the whole programs. The command lines are checked in fairing-cli, and the Maven step by bin/check-install. */
class SnippetsTest {
    /** What the snippets take for granted. */
    private static final String SETTING = """
            import dev.fairing.assets.*;
            import dev.fairing.cache.*;
            import dev.fairing.content.*;
            import dev.fairing.examples.greeting.*;
            import dev.fairing.netty.Tls;
            import dev.fairing.netty.accesslog.AccessLogOptions;
            import dev.fairing.standalone.*;
            import dev.fairing.tokens.*;
            import dev.fairing.views.*;
            import io.dropwizard.auth.Auth;
            import io.micrometer.core.instrument.Gauge;
            import jakarta.inject.Singleton;
            import jakarta.ws.rs.*;
            import jakarta.ws.rs.core.*;
            import jakarta.ws.rs.sse.*;
            import java.io.*;
            import java.nio.file.Files;
            import java.time.Duration;
            import java.util.List;
            import java.util.Optional;
            import com.fasterxml.jackson.databind.*;
            %s
            class Snippet {
                record AuditFilter() {}
                record Price() {}
                record User(String id) {}
                record PriceResource() {}
                interface Catalogue { List<Price> watchedBy(User user); Price find(long id); }
                interface Store { void save(String title, InputStream content); }
                io.dropwizard.core.setup.Bootstrap<io.dropwizard.core.Configuration> bootstrap;
                io.dropwizard.core.setup.Environment environment;
                javax.sql.DataSource pool;
                java.nio.file.Path photo;
                java.util.Map<String, String> sessions;
                Object info;
                Store store;
                Catalogue catalogue;
                %s
            }
            """;

    static List<Snippet> java() {
        return Manual.snippets("java").stream()
                .filter(snippet -> !isWholeClass(snippet) && !snippet.text().startsWith("import "))
                .toList();
    }

    private static boolean isWholeClass(Snippet snippet) {
        return snippet.text().startsWith("final class");
    }

    @Test
    void theJwtLoginIsThatOfTheTestedExample() {
        String source = Manual.read(
                Repository.root().resolve("examples/orders/src/main/java/dev/fairing/examples/orders/JwtLogin.java"));
        assertThat(Manual.snippets("java").stream().filter(SnippetsTest::isWholeClass))
                .singleElement()
                .satisfies(snippet -> assertThat(source).containsIgnoringWhitespaces(snippet.text()));
    }

    @ParameterizedTest
    @MethodSource
    void java(Snippet snippet, @TempDir Path folder) throws IOException {
        boolean members = snippet.text().lines().anyMatch(line -> line.startsWith("@"));
        Path source = Files.writeString(
                folder.resolve("Snippet.java"),
                members
                        ? SETTING.formatted("", snippet.text())
                        : SETTING.formatted("import java.nio.file.Path;", "void run() {\n" + snippet.text() + "}"));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, "-proc:none", source.toString());
        assertThat(status).as(errors.toString(UTF_8)).isZero();
    }

    @Test
    void theYamlOfDropwizardChoosesTheConnector(@TempDir Path folder) throws Exception {
        List<Snippet> settings = Manual.snippets("yaml").stream()
                .filter(snippet -> snippet.text().startsWith("server:"))
                .toList();
        assertThat(settings).isNotEmpty();
        for (Snippet snippet : settings) {
            Configuration read = new YamlConfigurationFactory<>(
                            Configuration.class, BaseValidator.newValidator(), Jackson.newObjectMapper(), "dw")
                    .build(Files.writeString(folder.resolve("settings.yml"), snippet.text())
                            .toFile());
            assertThat(((DefaultServerFactory) read.getServerFactory()).getApplicationConnectors())
                    .singleElement()
                    .isInstanceOf(FairingConnectorFactory.class);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "kotlin, examples/languages/kotlin/src/main/kotlin/dev/fairing/examples/kotlin/Orders.kt",
        "clojure, examples/languages/clojure/src/main/clojure/dev/fairing/examples/clojure/words.clj"
    })
    void otherLanguagesAreExcerptsOfTestedExamples(String language, String example) {
        String source = Manual.read(Repository.root().resolve(example));
        assertThat(Manual.snippets(language).stream()
                        .flatMap(snippet -> snippet.text().lines()))
                .isNotEmpty()
                .allMatch(line -> source.contains(line.strip()));
    }

    @Test
    void theTablesAreThoseThatViewsCreate() {
        String source = Manual.read(
                Repository.root().resolve("fairing-views/src/main/java/dev/fairing/views/cassandra/Tables.java"));
        assertThat(Manual.snippets("sql").stream()
                        .flatMap(snippet -> snippet.text().lines()))
                .isNotEmpty()
                .allMatch(line -> source.contains(line.replaceFirst("CREATE TABLE \\w+ \\((.*)\\);", "\"$1\"")));
    }

    @Test
    void everyLinkLeadsSomewhere() {
        List<String> broken = new ArrayList<>();
        for (Path page : Manual.pages()) {
            Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)")
                    .matcher(Manual.read(page))
                    .results()
                    .forEach(link -> {
                        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                        if (!Files.exists(target)
                                || !(link.group(2).isEmpty() || anchors(target).contains(link.group(2)))) {
                            broken.add(page.getFileName() + " " + link.group());
                        }
                    });
        }
        assertThat(broken).isEmpty();
    }

    private static List<String> anchors(Path page) {
        return Manual.read(page)
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }
}
