package dev.fairing.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.requests.Secrets;
import dev.fairing.requests.address.Endpoint;
import dev.fairing.requests.address.Url;
import dev.fairing.requests.client.Body;
import dev.fairing.requests.client.Client;
import dev.fairing.requests.client.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What noise excuses, and what it does not. */
class ReplyComparisonTest {
    private static final OwnValues OWN = new OwnValues(
            new Client(Url.parse("localhost:1234"), new Client.Settings(Endpoint.Trust.JDK, List.of(), 1)));

    private static Reply reply(String body) {
        byte[] bytes = body.replace('`', '"').getBytes(ISO_8859_1);
        return new Reply(200, Map.of(), new Body.Decoded(bytes, bytes.length, "", null), null);
    }

    private static String differences(String first, String second, String candidate) {
        return ReplyComparison.of(
                        List.of(reply(first), reply(second)),
                        reply(candidate),
                        new Judge.Rules(OWN, OWN, new IgnoreRules(List.of()), new Secrets()))
                .findings()
                .stream()
                .filter(finding -> !finding.ignored())
                .map(finding -> finding.place() + " " + finding.what())
                .collect(Collectors.joining("; "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {`id`:1}              | {`id`:2}              | {`id`:9}              | ''
            {`id`:1}              | {`id`:2}              | {`id`:`9`}            | $.id has another type
            {`id`:1}              | {`id`:2}              | {}                    | $.id is missing
            {`id`:1}              | {`id`:2}              | {`id`:1,`a.b`:null}   | '$[''a.b''] is extra'
            {`a`:1}               | {`a`:1,`b`:2}         | {`a`:1,`c`:2}         | $.c is extra
            {`x1`:1,`n`:1}        | {`x2`:1,`n`:1}        | {`x3`:1,`n`:2}        | $.n differs
            [1.0]                 | [1.0]                 | [1]                   | $[0] differs
            [1,2]                 | [1,2]                 | [2,1]                 | $[0] differs
            [1,2,3]               | [3,1,2]               | [2,3,1]               | ''
            [1,2,3]               | [3,1,2]               | [2,4,1]               | $[2] differs
            [1,2]                 | [1,2]                 | [1]                   | $ has another length
            [1]                   | [1,2]                 | [7,2,3]               | $[0] differs
            [`logged (ID a1).`]   | [`logged (ID b2).`]   | [`logged (ID c3).`]   | ''
            [`logged (ID a1).`]   | [`logged (ID b2).`]   | [`lost (ID c3).`]     | $[0] differs
            [`/orders/1`]         | [`/orders/2`]         | [`/order/3`]          | $[0] differs
            <p>1</p>a<p>1</p>     | <p>2</p>a<p>2</p>     | <p>3</p>a<p>3</p>     | ''
            <p>1</p>a<p>1</p>     | <p>2</p>a<p>2</p>     | <p>3</p>a b<p>3</p>   | body differs
            <q>a b</q> end        | <q>c</q> end          | <q>d e f</q> end      | ''
            <q>a b</q> end        | <q>c</q> end          | <q>d</q> and          | body differs
            {`a`:1,`a`:2}         | {`a`:1,`a`:2}         | {`a`:2}               | body differs
            [15]                  | [15]                  | [1.5e1]               | $[0] differs
            [0]                   | [0]                   | [-0]                  | $[0] differs
            [1]                   | [1,2]                 | []                    | $ has another length
            [1767078000123]       | [1767078000129]       | [1767078000]          | $[0] differs
            [1767078000]          | [1767078001]          | [1767078000123]       | $[0] differs
            [1767078000123]       | [1767078000129]       | [1767078060000]       | ''
            [`2026-01-02T03:04:05.1Z`] | [`2026-01-02T03:04:06Z`] | [`2026-01-02T03:04:05.123Z`] | ''
            [`2026-01-02T03:04:05Z`]   | [`2026-01-02T03:04:06Z`] | [`1970-01-01T00:00:00Z`]     | $[0] differs
            [`2026-01-02T03:04:05Z`]   | [`2026-01-02T03:04:06Z`] | [`2026-01-02T03:04:05`]      | $[0] differs
            [`9f8e7d6c5b4a`]      | [`0a1b2c3d4e5f`]      | [`null`]              | $[0] differs
            {`x1`:1}              | {`x2`:1}              | {}                    | $ has another number of keys
            {`x1`:1}              | {`x2`:1}              | {`x3`:2}              | $.* differs
            [{`p`:1,`t`:11},{`p`:2,`t`:12}] | [{`p`:2,`t`:13},{`p`:1,`t`:14}] | [{`p`:2,`t`:15},{`p`:1,`t`:16}] | ''
            [{`p`:1,`t`:11},{`p`:2,`t`:12}] | [{`p`:2,`t`:13},{`p`:1,`t`:14}] | [{`p`:0,`t`:15},{`p`:0,`t`:16}] | $[0].p differs
            ÿ                     | ÿ                     | þ                     | body differs
            [`localhost:1234`]    | [`localhost:1234`]    | [`localhost:12345`]   | $[0] differs
            """)
    void onlyWhatVariesInTheBaselineIsNoise(String first, String second, String candidate, String expected) {
        assertThat(differences(first, second, candidate)).isEqualTo(expected);
    }

    @Test
    void anyChangedValueIsFoundByItsPathBesideAnyNoise() {
        SplittableRandom random = new SplittableRandom(11);
        for (int i = 0; i < 500; i++) {
            List<String> paths = new ArrayList<>();
            String shape = "{`all`:" + tree(random, "$.all", 4, paths) + "}";
            int noisy = random.nextInt(paths.size());
            int changed = random.nextInt(paths.size());
            BiFunction<Integer, Integer, String> body =
                    (noise, change) -> shape.formatted(IntStream.range(0, paths.size())
                            .mapToObj(leaf -> leaf == noisy ? noise : leaf == changed ? change : leaf)
                            .toArray());
            assertThat(differences(body.apply(-1, -5), body.apply(-2, -5), body.apply(-3, -6)))
                    .isEqualTo(noisy == changed ? "" : paths.get(changed) + " differs");
        }
    }

    private static String tree(SplittableRandom random, String path, int depth, List<String> leaves) {
        int kind = depth == 0 ? 0 : random.nextInt(3);
        if (kind == 0) {
            leaves.add(path);
            return random.nextBoolean() ? "%d" : "`a %d b`";
        }
        return IntStream.range(0, random.nextInt(1, 4))
                .mapToObj(n -> kind == 1
                        ? tree(random, path + "[" + n + "]", depth - 1, leaves)
                        : "`k" + n + "`:" + tree(random, path + ".k" + n, depth - 1, leaves))
                .collect(Collectors.joining(",", kind == 1 ? "[" : "{", kind == 1 ? "]" : "}"));
    }
}
