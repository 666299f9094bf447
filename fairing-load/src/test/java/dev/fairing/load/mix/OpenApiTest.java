package dev.fairing.load.mix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.load.address.Url;
import dev.fairing.load.run.LoadException;
import java.util.List;
import org.junit.jupiter.api.Test;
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
        Mix mix = OpenApi.read("shop.yml", DOCUMENT.replace("3.0.3", version));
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
        assertThat(OpenApi.read("shop.yml", DOCUMENT)
                        .entries()
                        .get(0)
                        .maker()
                        .make(Url.parse("localhost:1"), name -> "")
                        .target())
                .startsWith("/v2/items/1?");
    }

    @Test
    void anotherKindOfFileIsNamed() {
        assertThatThrownBy(() -> OpenApi.read("old.json", "{\"swagger\": \"2.0\", \"paths\": {}}"))
                .hasMessageContaining("Swagger 2.0");
        for (String text : List.of("", "<html>", "- path: /a", "{")) {
            assertThatThrownBy(() -> OpenApi.read("x", text))
                    .isInstanceOf(LoadException.class)
                    .hasMessageContaining("x is not an OpenAPI 3 document");
        }
    }
}
