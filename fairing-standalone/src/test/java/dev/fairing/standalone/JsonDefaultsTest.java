package dev.fairing.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.time.Instant;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;

/** What the manual says of Jackson's defaults, and of how to change them. */
class JsonDefaultsTest extends ServerTest {
    public record Line(int quantity, Instant at, LocalDate day) {}

    @Path("/")
    public static class Echo {
        @POST
        @Produces("application/json")
        public Line echo(Line line) {
            return line;
        }
    }

    private String echo(String quantity) {
        return post(
                "/", "{\"quantity\":" + quantity + ",\"at\":\"2026-01-02T03:04:05Z\",\"day\":\"2026-01-02\"}", JSON);
    }

    @Test
    void datesAreNumbersAndAFractionIsCutOff() {
        serve(new Echo());
        assertThat(echo("2.9")).isEqualTo("200 {\"quantity\":2,\"at\":1767323045.000000000,\"day\":[2026,1,2]}");
    }

    @Test
    void aMapperOfTheApplicationsChangesBoth() {
        builder.objectMapper(new ObjectMapper()
                .findAndRegisterModules()
                .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT));
        serve(new Echo());
        assertThat(echo("2")).isEqualTo("200 {\"quantity\":2,\"at\":\"2026-01-02T03:04:05Z\",\"day\":\"2026-01-02\"}");
        assertThat(echo("2.9")).startsWith("400");
    }
}
