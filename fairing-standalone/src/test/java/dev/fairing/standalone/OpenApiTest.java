package dev.fairing.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.fairing.LinkException;
import dev.fairing.testkit.RawReply;
import io.swagger.v3.jaxrs2.integration.resources.OpenApiResource;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OpenApiTest extends ServerTest {
    public record Order(long orderId, String itemName) {}

    @Path("/orders")
    @Produces("application/json")
    public static class Orders {
        @GET
        @Path("{id}")
        public Order find(@PathParam("id") long id) {
            return new Order(id, "Kettle");
        }
    }

    @Test
    void theDocumentDescribesTheResourcesAsTheServersMapperWritesThem() throws IOException {
        builder.openApi("Shop", "1.2")
                .rootPath("/v1")
                .bearerLogin(token -> Optional.empty())
                .objectMapper(new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE));
        serve(new Orders());
        JsonNode document =
                new ObjectMapper().readTree(call("GET /v1/openapi.json", null).bytes());
        assertThat(document.get("paths").fieldNames()).toIterable().containsExactly("/orders/{id}");
        assertThat(document.at("/components/schemas/Order/properties").fieldNames())
                .toIterable()
                .containsExactly("order_id", "item_name");
        assertThat(Stream.of("/info/title", "/servers/0/url", "/components/securitySchemes/bearer/scheme")
                        .map(place -> document.at(place).asText()))
                .containsExactly("Shop", "/v1", "bearer");
        RawReply yaml = call("GET /v1/openapi.yaml", null, "Accept: text/html");
        assertThat(yaml.header("Content-Type")).isEqualTo("application/yaml");
        assertThat(yaml.text()).startsWith("openapi: 3.");
    }

    @Test
    void swaggersOwnResourceIsRefusedWithTheRemedy() {
        for (Object resource : List.of(OpenApiResource.class, new OpenApiResource())) {
            assertThatThrownBy(() -> FairingServer.builder().register(resource).start())
                    .isInstanceOf(LinkException.class)
                    .hasMessageContainingAll(
                            "(1 problem)",
                            "OpenApiResource: it needs a class that cannot be loaded: jakarta.servlet.ServletConfig",
                            "call openApi on the builder");
        }
    }
}
