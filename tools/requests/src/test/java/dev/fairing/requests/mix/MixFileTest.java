package dev.fairing.requests.mix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.reports.ToolException;
import dev.fairing.requests.Entry;
import dev.fairing.requests.Mix;
import dev.fairing.requests.Requests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MixFileTest {
    private static final String CLEAN = """
            - path: /items?page=2
              weight: 3
              headers:
                Accept: text/html
            - path: städte
              body: {name: Köln}
            - method: PUT
              bodyFile: body.bin
            - path: /never
              weight: 0
            """;
    private static final String JSON = "POST /api?key=1 [Content-Type=application/json] ";

    @TempDir
    Path folder;

    private Mix read(String name, String text) throws IOException {
        Files.writeString(folder.resolve("body.bin"), "a\r\nb");
        return MixFile.read(
                Files.writeString(folder.resolve(name), text),
                Map.of("HOME", "/a \"b\"&c", "API_TOKEN", "s3cret-value"));
    }

    private Mix read(String text) throws IOException {
        return read("mix.yml", text);
    }

    static Stream<String> spellings() {
        return Stream.of(
                CLEAN,
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                "\n# A comment\n\n" + CLEAN.replace("\n", "  \n\n"),
                "Requests:\n" + CLEAN,
                CLEAN.replace("path", "Path")
                        .replace("bodyFile", "BODYFILE")
                        .replace("PUT", "put")
                        .replace(": 3", ": '3'"));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void aFileMeansTheSameHoweverItWasSaved(String text) throws IOException {
        Mix mix = read(text);
        assertThat(Requests.of(mix))
                .containsExactly(
                        "GET /items?page=2 [Accept=text/html]",
                        "POST /api/st%C3%A4dte [Content-Type=application/json] {\"name\":\"Köln\"}",
                        "PUT /api?key=1 a\r\nb");
        assertThat(mix.entries()).map(Entry::weight).containsExactly(3.0, 1.0, 1.0);
    }

    @Test
    void aliasesAndMergesAreResolved() throws IOException {
        assertThat(Requests.of(read("""
                - &first {path: /a, headers: &auth {Key: k}, body: &b {x: 1, y: 2}}
                - {path: /b, headers: *auth, body: *b}
                - {path: /c, <<: *first, body: {<<: [{y: 3}, *b], x: 4}}
                """)))
                .containsExactly(
                        "POST /a [Content-Type=application/json, Key=k] {\"x\":1,\"y\":2}",
                        "POST /b [Content-Type=application/json, Key=k] {\"x\":1,\"y\":2}",
                        "POST /c [Content-Type=application/json, Key=k] {\"y\":3,\"x\":4}");
        assertThat(read("- headers: &h {A: b}\n" + "- headers: *h\n".repeat(9_999))
                        .entries())
                .hasSize(10_000);
    }

    @Test
    void aliasesThatMultiplyOrLoopAreRefused() {
        String laughs = IntStream.range(1, 12)
                .mapToObj(n -> "- body: &a" + n + " [" + ("*a" + (n - 1) + ", ").repeat(9) + "]\n")
                .collect(Collectors.joining("", "- body: &a0 [x]\n", ""));
        assertThatThrownBy(() -> read(laughs)).hasMessageContaining("2,000,000 values");
        assertThatThrownBy(() -> read("- body: &a [*a]")).hasMessageContaining("alias is inside");
    }

    @ParameterizedTest
    @ValueSource(strings = {"NO", "ON", "2026-01-02", "12:30", "1.2.3"})
    void aWordThatYamlWouldConvertStaysText(String word) throws IOException {
        assertThat(Requests.of(read("- body: [" + word + " ]"))).containsExactly(JSON + "[\"" + word + "\"]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mix.yml", "mix.json"})
    void numbersAreSentAsTheyWereTyped(String name) throws IOException {
        String body = "[19.90,12345678901234567.89,1e3,-0,true,null,\"007\"]";
        Mix mix = read(name, "[{\"body\": " + body + "}]");
        assertThat(Requests.of(mix)).containsExactly(JSON + body);
        assertThat(mix.leftovers().lines()).isEmpty();
    }

    @Test
    void aSpellingOfYamlAloneKeepsItsMeaningAndIsPointedOut() throws IOException {
        Mix mix = read("- path: /a\n  body: [yes, Off, +5, .5, 1_000, 0x1F]");
        assertThat(Requests.of(mix).get(0)).endsWith("[true,false,5,0.5,1000,31]");
        assertThat(mix.leftovers().lines()).hasSize(7).anyMatch(line -> line.contains("line 2: yes is sent as true"));
    }

    @Test
    void aPlainListSendsADollarSignAsItAlwaysHas() throws IOException {
        Mix mix = read("- {headers: {A: '$${HOME}'}, body: 'at ${HOME}'}");
        assertThat(Requests.of(mix)).containsExactly("POST /api?key=1 [A=$${HOME}] at ${HOME}");
        assertThat(mix.leftovers().lines()).anyMatch(line -> line.contains("under the key 'requests'"));
    }

    @Test
    void aValueStaysOneValueWhereverItIsPut() throws IOException {
        Mix mix = read("""
                values: {n: 7..7}
                login: {path: /login, take: {token: $.token}}
                requests:
                  - path: /${token}/${n}?at=${HOME}
                    headers:
                      A: ${API_TOKEN} $${HOME}
                    body:
                      home: ${HOME}
                      number: ${n}
                      text: "${n}"
                  - {body: 'at=${HOME}'}
                  - {body: '{"at": "${HOME}"}', headers: {content-type: application/json}}
                """);
        assertThat(Requests.of(mix))
                .containsExactly(
                        "POST /t0k%2Fen/7?at=%2Fa%20%22b%22%26c [Content-Type=application/json, A=s3cret-value ${HOME}] {\"home\":\"/a \\\"b\\\"&c\",\"number\":7,\"text\":\"7\"}",
                        "POST /api?key=1 at=%2Fa%20%22b%22%26c",
                        "POST /api?key=1 [content-type=application/json] {\"at\": \"/a \\\"b\\\"&c\"}");
        assertThat(mix.entries()).map(Entry::varies).containsExactly(true, false, false);
        assertThat(mix.values().secrets()).containsExactly("s3cret-value");
    }

    private Set<String> drawnFrom(String csv) throws IOException {
        Files.writeString(folder.resolve("users.csv"), csv);
        Mix mix = read("{values: {user: users.csv}, requests: [path: '/${user.id}/${user.name}']}");
        return IntStream.range(0, 50)
                .mapToObj(seed -> Requests.of(mix.entries().get(0), mix, seed).target())
                .collect(Collectors.toSet());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name\n01,\"Lee, A\"\n2,Zoë\n",
                "\uFEFFID;Name\r\n01;Lee, A\r\n\r\n;\r\n2;Zoë",
                "sep=;\nid;name;\n01;Lee, A;\n2;Zoë;\n",
                "\n\"id\"\t\"name\"\n01\tLee, A\n2\tZoë\n",
                "name , id\r\"Lee, A\", 01\rZoë , 2\r"
            })
    void theColumnsOfOneRequestComeFromOneRowOfACsvFileHoweverItWasSaved(String csv) throws IOException {
        assertThat(drawnFrom(csv)).containsExactlyInAnyOrder("/01/Lee%2C%20A", "/2/Zo%C3%AB");
    }

    @Test
    void aMistakeInACsvFileIsNamed() {
        assertThatThrownBy(() -> drawnFrom("id,name\n1,a\n\n2\n"))
                .hasMessageContaining("users.csv, line 4: It has 1 values");
        assertThatThrownBy(() -> drawnFrom("id,mail\n1,a\n"))
                .hasMessageContaining("no column 'name'. Its columns are id, mail");
        assertThatThrownBy(() -> drawnFrom("id,name;x\n1,a\n")).hasMessageContaining("more than one of comma");
        assertThatThrownBy(() -> drawnFrom("id,name\n")).hasMessageContaining("at least one row");
        assertThatThrownBy(() -> drawnFrom("id,name\n1,\"a\n")).hasMessageContaining("is not CSV");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                     | must be a list
            path: /a                               | must be a list
            - /items                               | request 1: It must have keys
            - {}~- wieght: 2                       | line 2, request 2: There is no key 'wieght'
            - weight: -1                           | Its weight is -1
            - weight: 1,5                          | Its weight is 1,5
            - weight: 0                            | no request with a weight above 0
            - {path: /a, Path: /b}                 | given twice
            - {path: /a, path: /b}                 | given twice
            - {body: a, bodyFile: b}               | both body and bodyFile
            - bodyFile: absent.json                | no such file
            - headers: {X-Version: [1]}            | Put it in quotes
            - path: /a b                           | Percent-encode
            - path: http://other.invalid/          | a whole URL
            - path: /a~ weight: 2                  | line 2
            - path: /a~---~- path: /b              | not valid YAML
            - body: *absent                        | undefined alias absent
            - body:~    a: 1~    zip: 01234        | line 3, request 1: 01234 is no number that JSON has
            - status: 2xx                          | from 200 to 599
            - path: /${HOME}                       | under the key 'requests'
            requests:~- path: /${UNSET}            | line 2, request 1: ${UNSET} is not in the environment
            requests: [{path: /${HOME}}]           | put quotes around
            values: {n: 9..1}~requests: [{}]       | ends before it starts
            values: {n: 1-9}~requests: [{}]        | must be a range such as
            login: {path: /in}~requests: [{}]      | what to take
            login: {take: {t: id}}~requests: [{}]  | Cannot take 'id'
            """)
    void aMistakeIsNamed(String text, String message) {
        assertThatThrownBy(() -> read(text.replace('~', '\n')))
                .isInstanceOf(ToolException.class)
                .hasMessageContaining("mix.yml")
                .hasMessageContaining(message);
    }

    @Test
    void aJsonFileIsReadAsJsonAndItsMistakesSpeakOfJson() throws IOException {
        assertThat(Requests.of(read("mix.JSON", "\uFEFF[\r\n\t{\"path\": \"\\/a\"}\r\n]")))
                .containsExactly("GET /a");
        Mix lenient = read("mix.json", "[{\"path\": \"/a\"}, # a comment\n]");
        assertThat(Requests.of(lenient)).containsExactly("GET /a");
        assertThat(lenient.leftovers().lines()).singleElement().asString().contains("line 1: It is not valid JSON");
        assertThatThrownBy(() -> read("mix.json", "[{\"path\": \"/a\"}\n {\"path\": \"/b\"}]"))
                .hasMessageContaining("line 2: It is not valid JSON")
                .hasMessageNotContaining("YAML");
        assertThatThrownBy(() -> read("mix.json", "[{\"path\": \"/a\"}"))
                .hasMessageContaining("not valid JSON")
                .hasMessageNotContaining("Source");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                CLEAN,
                "values: {n: 1..9}\nlogin: {take: {token: $.a}}\nrequests:\n- &a {path: '/${n}', status: [200]}\n- <<: *a\n  body: [0x1, \"${token}\", 1_0]"
            })
    void aMangledFileGivesRequestsOrAMessage(String clean) throws IOException {
        SplittableRandom random = new SplittableRandom(7);
        String marks = " \n\t:-{}[]&*!|>'\"%#\0é$._";
        int refused = 0;
        for (int i = 0; i < 1_000; i++) {
            StringBuilder text = new StringBuilder(clean);
            for (int change = 0; change < 2; change++) {
                text.setCharAt(random.nextInt(text.length()), marks.charAt(random.nextInt(marks.length())));
            }
            try {
                assertThat(Requests.of(read(text.toString()))).isNotEmpty();
            } catch (ToolException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1, 999);
    }
}
