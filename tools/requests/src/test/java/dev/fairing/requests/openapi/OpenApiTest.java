package dev.fairing.requests.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.reports.ToolException;
import dev.fairing.requests.Mix;
import dev.fairing.requests.Requests;
import dev.fairing.requests.address.Url;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpenApiTest {
    private static final String DOCUMENT = """
            openapi: 3.0.3
            info: {title: Shop, version: '1'}
            servers: [{url: 'https://shop.invalid/{v}/', variables: {v: {default: v2}}}]
            paths:
              /items/{id}:
                parameters: [{$ref: '#/components/parameters/id'}]
                get:
                  parameters:
                    - {name: tag, in: query, schema: {type: array, items: {type: string}}, example: [a, b c]}
                    - {name: day, in: query, required: true, schema: {type: string, format: date, example: '2026-01-02'}}
                    - {name: page, in: query, schema: {type: integer, default: 1}}
                    - {name: X-Unit, in: header, required: true, schema: {type: string, enum: [kg, lb]}}
              /items:
                post:
                  requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Item'}}}}
                put:
                  requestBody: {content: {application/x-www-form-urlencoded: {example: {a: x&y, b: [1, 2]}}}}
                patch:
                  requestBody: {content: {multipart/form-data: {schema: {type: object}}}}
              /users/{name}:
                get:
                  parameters: [{name: name, in: path, required: true, schema: {type: string}}]
                delete:
                  parameters: [{$ref: 'other.yml#/name'}]
            components:
              parameters:
                id: {name: id, in: path, required: true, schema: {type: string}, examples: {one: {value: 1}, odd: {value: a/b}}}
              schemas:
                Item:
                  type: object
                  required: [name]
                  properties:
                    id: {type: integer, readOnly: true, example: 9}
                    name: {type: string, example: Kettle}
                    parent: {$ref: '#/components/schemas/Item'}
            """;

    @ParameterizedTest
    @ValueSource(strings = {"3.0.3", "3.1.0"})
    void theExamplesBecomeRequestsAndTheRestIsListed(String version) {
        Mix mix = served(DOCUMENT.replace("3.0.3", version));
        assertThat(Requests.of(mix))
                .containsExactlyInAnyOrder(
                        "GET /api/items/1?tag=a&tag=b%20c&day=2026-01-02 [X-Unit=kg]",
                        "GET /api/items/a%2Fb?tag=a&tag=b%20c&day=2026-01-02 [X-Unit=kg]",
                        "POST /api/items [Content-Type=application/json] {\"name\":\"Kettle\"}",
                        "PUT /api/items [Content-Type=application/x-www-form-urlencoded] a=x%26y&b=1&b=2");
        assertThat(String.join("\n", mix.leftovers().lines()))
                .contains(
                        "could not be called: 3",
                        "GET /users/{name}: the parameter name has no example",
                        "DELETE /users/{name}: it refers to",
                        "PATCH /items: its body has no example");
    }

    @Test
    void aUrlWithoutAPathTakesTheDocumentsBasePath() {
        assertThat(served(DOCUMENT)
                        .entries()
                        .get(0)
                        .maker()
                        .make(Url.parse("localhost:1"), name -> "")
                        .target())
                .startsWith("/v2/items/1?");
    }

    @Test
    void anotherKindOfFileIsNamed() {
        assertThatThrownBy(() -> served("openapi: 3.0.0\npaths:\n  /a: {get: [}\n"))
                .hasMessageStartingWith("shop.yml, line 3: It is not valid YAML")
                .message()
                .hasLineCount(1);
        for (String text : List.of("", "<html>", "- path: /a", "{")) {
            assertThatThrownBy(() -> served(text))
                    .isInstanceOf(ToolException.class)
                    .hasMessageContaining("shop.yml");
        }
    }

    @TempDir
    Path folder;

    private static Mix served(String text) {
        return OpenApi.read("shop.yml", text.getBytes(UTF_8));
    }

    private Path file(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    @Test
    void localFilesAreFollowedFromWhereEachIsAndNoOtherIs() throws IOException {
        file("paths/order lines.yml", """
   parameters: [{$ref: '../common.json#/list/0'}]
   requestBody: {content: {application/json: {schema: {allOf: [{$ref: '#/x-named'}, {required: [name]}]}}}}
   x-named: {properties: {name: {type: string, default: Kettle}}}
   """);
        file("common.json", "{\"list\": [{\"name\": \"q\", \"in\": \"query\", \"required\": true, \"example\": 5}]}");
        String root = """
   openapi: 3.1.0
   paths:
     /lines: {post: {$ref: 'paths/order%20lines.yml'}}
     /far: {$ref: 'http://127.0.0.1:1/far.yml'}
     /share: {$ref: '//host/far.yml'}
     /round: {$ref: '#/paths/~1round'}
     /part:
       post:
         requestBody:
           content: {application/json: {schema: {allOf: [{properties: {a: {example: 1}}}, {required: [b], properties: {b: {type: string}}}]}}}
   """;
        Mix mix = OpenApi.read(file("root.yml", root));

        assertThat(Requests.of(mix))
                .containsExactly("POST /api/lines?q=5 [Content-Type=application/json] {\"name\":\"Kettle\"}");
        assertThat(String.join("\n", mix.leftovers().lines()))
                .contains(
                        "/far: it refers to",
                        "/share: it refers to",
                        "in a circle",
                        "POST /part: its body has no example");
        assertThat(mix.leftovers().routes()).isEqualTo(4);
        assertThat(served(root.replace("paths/order%20lines.yml", folder + "/paths/order%20lines.yml"))
                        .entries())
                .isEmpty();
    }

    @Test
    void examplesAreSentAsTypedAndWhatOpenApiIgnoresIsIgnored() {
        assertThat(Requests.of(served("""
   openapi: 3.0.3
   paths:
     /a:
       get:
         requestBody: {content: {application/json: {}}}
         parameters:
           - {name: authorization, in: header, required: true, example: Bearer example}
           - {name: zip, in: query, schema: {type: string}, example: 01234}
           - {name: land, in: query, schema: {type: string, example: NO}}
           - {name: day, in: query, schema: {type: string, format: date}, example: 2026-01-02}
       post:
         requestBody:
           content:
             application/json:
               schema: {properties: {v: {type: string}, codes: {items: {type: [string, 'null']}}}}
               example: {v: 1.10, n: 100, price: 1.10, codes: [7, true], ok: true}
   """)))
                .containsExactly(
                        "GET /api/a?zip=01234&land=NO&day=2026-01-02",
                        "POST /api/a [Content-Type=application/json] {\"v\":\"1.10\",\"n\":100,\"price\":1.10,\"codes\":[\"7\",\"true\"],\"ok\":true}");
    }

    @Test
    void swagger2IsRead() {
        Mix mix = served("""
   swagger: '2.0'
   host: shop.invalid
   basePath: /v1
   paths:
     /items/{id}:
       parameters: [{name: id, in: path, type: integer, x-example: 7}]
       get: {parameters: [{name: tag, in: query, type: array, x-example: [a, b]}, {name: k, in: query, collectionFormat: multi, x-example: [1, 2]}]}
       put: {parameters: [{name: item, in: body, schema: {$ref: '#/definitions/Item'}}]}
       post: {parameters: [{name: note, in: formData, required: true, type: string, default: a b}]}
   definitions:
     Item: {properties: {name: {type: string, example: Kettle}}}
   """);

        assertThat(Requests.of(mix))
                .containsExactly(
                        "GET /api/items/7?tag=a,b&k=1&k=2",
                        "PUT /api/items/7 [Content-Type=application/json] {\"name\":\"Kettle\"}",
                        "POST /api/items/7 [Content-Type=application/x-www-form-urlencoded] note=a%20b");
        assertThat(mix.entries()
                        .get(0)
                        .maker()
                        .make(Url.parse("localhost:1"), name -> "")
                        .target())
                .startsWith("/v1/items");
    }

    @Test
    void aLargeDocumentIsReadHoweverItWasSaved() throws IOException {
        String text = "\uFEFFopenapi: 3.0.3\r\npaths:\r\n"
                + IntStream.range(0, 4000)
                        .mapToObj(n -> "  /a" + n + ":\r\n    get: {description: " + "word ".repeat(210) + "}\r\n")
                        .collect(Collectors.joining());
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("api.yml.gz")))) {
            out.write(text.getBytes(UTF_8));
        }

        assertThat(text.length()).isGreaterThan(4 << 20);
        assertThat(OpenApi.read(folder.resolve("api.yml.gz")).entries()).hasSize(4000);
    }
}
