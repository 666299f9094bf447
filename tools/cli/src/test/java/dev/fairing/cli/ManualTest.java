package dev.fairing.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.requests.mix.MixFile;
import dev.fairing.testkit.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** The help and the manual say what the commands take. */
class ManualTest {
    private static CommandLine tool() {
        return Main.commandLine(new CompletableFuture<>());
    }

    private static Stream<CommandLine> withSubcommands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(ManualTest::withSubcommands));
    }

    static Stream<String> commands() {
        return withSubcommands(tool()).map(command -> command.getCommandSpec().qualifiedName());
    }

    private static String[] arguments(String line) {
        return line.replaceFirst("^\\s*(bin/)?fairing *", "")
                .replaceFirst(" +[#&].*", "")
                .split(" +", -1);
    }

    @ParameterizedTest
    @MethodSource("commands")
    void eachCommandHasHelpWithAnExampleAVersionAndOneLineErrors(String command) {
        Tool help = Tool.run((Object[]) arguments(command + " --help"));
        assertThat(help.status()).isZero();
        assertThat(help.out()
                        .lines()
                        .dropWhile(line -> !line.startsWith("Example"))
                        .skip(1))
                .isNotEmpty()
                .anyMatch(line -> line.contains(command))
                .allSatisfy(line -> tool().parseArgs(arguments(line)));
        assertThat(Tool.run((Object[]) arguments(command + " --version")).out())
                .matches("fairing \\d+\\.\\d+\\.\\d+.*\\R");
        Tool wrong = Tool.run((Object[]) arguments(command + " --no-such-option"));
        assertThat(wrong.status()).isEqualTo(2);
        assertThat(wrong.err()).startsWith("fairing: ").hasLineCount(1);
    }

    @Test
    void theManualsCommandLinesAreValid() {
        assertThat(Manual.snippets("sh").stream()
                        .flatMap(snippet -> snippet.text().lines())
                        .filter(line -> line.startsWith("bin/fairing ")))
                .isNotEmpty()
                .allSatisfy(line -> tool().parseArgs(arguments(line)));
    }

    @Test
    void theManualNamesEveryOption() {
        String manual = Manual.pages().stream().map(Manual::read).collect(Collectors.joining());
        assertThat(withSubcommands(tool())
                        .flatMap(command -> command.getCommandSpec().options().stream())
                        .filter(option -> Stream.of(option.names())
                                .noneMatch(name -> Pattern.compile("[` ]" + name + "[` ]")
                                        .matcher(manual)
                                        .find()))
                        .map(option -> option.longestName()))
                .isEmpty();
    }

    @Test
    void theManualsMixIsRead(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("photo.jpg"), "photo");
        String mix = Manual.snippets("yaml").stream()
                .filter(snippet -> snippet.page().equals("requests.md"))
                .findFirst()
                .orElseThrow()
                .text();
        assertThat(MixFile.read(Files.writeString(folder.resolve("mix.yml"), mix), Map.of())
                        .entries())
                .hasSize(3);
    }
}
