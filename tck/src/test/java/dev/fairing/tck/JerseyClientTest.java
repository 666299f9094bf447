package dev.fairing.tck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.standalone.FairingServer;
import jakarta.ws.rs.CookieParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.NewCookie;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import org.junit.jupiter.api.Test;

class JerseyClientTest {
    @Path("/")
    public static class Relay {
        private final Client client;

        Relay(Client client) {
            this.client = client;
        }

        @GET
        @Path("origin")
        public Response origin(@CookieParam("name") String name) {
            return Response.accepted("Hello, " + name)
                    .type(MediaType.TEXT_PLAIN_TYPE)
                    .tag("v1")
                    .cookie(new NewCookie.Builder("seen").value("a b").build())
                    .link("/next", "next")
                    .build();
        }

        @GET
        @Path("relay")
        public Response relay(@Context UriInfo uri) {
            return client.target(uri.getBaseUriBuilder().path("origin"))
                    .request()
                    .cookie("name", "Ada")
                    .get();
        }
    }

    @Test
    void aResourceCanCallWithJerseysClientAndReturnItsResponse() {
        try (Client client = ClientBuilder.newClient();
                FairingServer server = FairingServer.builder()
                        .host("127.0.0.1")
                        .port(0)
                        .withoutAdminPort()
                        .withoutAccessLog()
                        .register(new Relay(client))
                        .start();
                Response reply = client.target("http://127.0.0.1:" + server.port())
                        .path("relay")
                        .request()
                        .get()) {
            assertThat(reply.getStatus()).isEqualTo(202);
            assertThat(reply.getMediaType()).isEqualTo(MediaType.TEXT_PLAIN_TYPE);
            assertThat(reply.getEntityTag()).isEqualTo(new EntityTag("v1"));
            assertThat(reply.getCookies().get("seen").getValue()).isEqualTo("a b");
            assertThat(reply.getLink("next").getUri()).hasPath("/next");
            assertThat(reply.getStringHeaders().get("Date")).hasSize(1);
            assertThat(reply.readEntity(String.class)).isEqualTo("Hello, Ada");
        }
    }
}
