package dev.fairing.standalone.providers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.standalone.ServerTest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.MessageBodyWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import org.junit.jupiter.api.Test;

class EntityProviderChoiceTest extends ServerTest {
    public record Note(String text) {}

    @Path("/")
    public static class Notes {
        @POST
        @Produces(MediaType.APPLICATION_JSON)
        public Note echo(Note note) {
            return note;
        }

        @GET
        public Note untyped() {
            return new Note("a");
        }
    }

    /** Takes part only in a request that has the header Legacy. */
    @Produces({"text/legacy", MediaType.APPLICATION_JSON})
    public static class Legacy implements MessageBodyReader<Note>, MessageBodyWriter<Note> {
        @Context
        HttpHeaders request;

        @Override
        public boolean isReadable(Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
            return request.getHeaderString("Legacy") != null;
        }

        @Override
        public boolean isWriteable(Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
            return isReadable(type, generic, annotations, media);
        }

        @Override
        public Note readFrom(
                Class<Note> type,
                Type generic,
                Annotation[] annotations,
                MediaType media,
                MultivaluedMap<String, String> headers,
                InputStream in)
                throws IOException {
            return new Note(new String(in.readAllBytes(), UTF_8));
        }

        @Override
        public void writeTo(
                Note note,
                Class<?> type,
                Type generic,
                Annotation[] annotations,
                MediaType media,
                MultivaluedMap<String, Object> headers,
                OutputStream out)
                throws IOException {
            out.write(("legacy " + note.text()).getBytes(UTF_8));
        }
    }

    @Test
    void anApplicationsReadersAndWritersAreAskedForEachRequest() {
        serve(new Notes(), new Legacy());

        for (int round = 0; round < 2; round++) {
            assertThat(post("/", "{\"text\":\"a\"}", JSON)).isEqualTo("200 {\"text\":\"a\"}");
            assertThat(post("/", "b", JSON, "Legacy: yes")).isEqualTo("200 legacy b");
            assertThat(call("GET /", null).header("Content-Type")).isEqualTo("application/json");
            assertThat(call("GET /", null, "Legacy: yes").header("Content-Type"))
                    .isEqualTo("text/legacy");
        }
    }
}
