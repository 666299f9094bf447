package dev.fairing.standalone.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.standalone.FairingServer;
import dev.fairing.standalone.ServerBuilder;
import dev.fairing.testkit.RawClient;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A value comes back as it was sent, or is refused with its field's name. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DefaultMapperTest {
    public enum Role {
        USER,
        ADMIN
    }

    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    @SuppressWarnings("ArrayRecordComponent")
    public record All(
            long price,
            int count,
            Integer boxed,
            short small,
            byte tiny,
            BigInteger huge,
            OptionalInt maybe,
            float single,
            double real,
            BigDecimal money,
            boolean flag,
            Boolean boxedFlag,
            char letter,
            Role role,
            int[] counts,
            byte[] bytes,
            double[] reals,
            List<Long> prices,
            Object any,
            Map<String, Object> loose,
            JsonNode tree,
            Instant at,
            OffsetDateTime offset,
            ZonedDateTime zoned,
            LocalDateTime local,
            LocalDate day,
            LocalTime time,
            Duration span,
            Date date,
            @JsonFormat(pattern = "yyyyMMdd") LocalDate compact,
            @JsonFormat(shape = JsonFormat.Shape.NUMBER) Instant stamp) {}

    @Path("/")
    public static class Echo {
        @POST
        @Produces("application/json")
        public All echo(All all) {
            return all;
        }

        @POST
        @Path("latin")
        @Produces("application/json;charset=ISO-8859-1")
        public List<String> latin(List<String> texts) {
            return texts;
        }

        @POST
        @Path("types")
        public String types(List<Object> values) {
            return values.stream()
                    .map(value -> value.getClass().getSimpleName())
                    .toList()
                    .toString();
        }
    }

    private final FairingServer server = start(FairingServer.builder());

    private static FairingServer start(ServerBuilder builder) {
        return builder.host("127.0.0.1")
                .port(0)
                .withoutAdminPort()
                .withoutAccessLog()
                .register(new Echo())
                .start();
    }

    @AfterAll
    void stop() {
        server.close();
    }

    private String post(String path, String json) {
        return RawClient.call(server.port(), "POST " + path, json, "Content-Type: application/json")
                .summary();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            price     | 19.99
            price     | "19.99"
            price     | 9223372036854775808
            count     | null
            count     | ""
            count     | " "
            count     | "null"
            count     | true
            boxed     | ""
            boxed     | 1.5
            small     | 40000
            tiny      | 200
            huge      | 1.5
            maybe     | 1.5
            single    | 1e39
            single    | 1e-60
            real      | 1e400
            real      | null
            money     | ""
            flag      | 7
            flag      | null
            boxedFlag | 0
            boxedFlag | ""
            letter    | 65
            role      | 1
            role      | "1"
            role      | ""
            counts    | [1.5]
            counts    | [null]
            bytes     | [200]
            reals     | [1e400]
            prices    | [19.99]
            at        | 1767323045000
            at        | "1767323045000"
            at        | ""
            offset    | 1767323045
            day       | 20260102
            day       | "2026-01-02T23:30:00Z"
            day       | "2026-02-30"
            local     | "2026-01-02T23:30:00Z"
            time      | "2026-01-02T23:30:00"
            span      | 1500
            date      | "2026-02-30T00:00:00Z"
            """)
    void aValueThatWouldChangeIsRefused(String field, String value) {
        assertThat(post("/", "{\"" + field + "\":" + value + "}"))
                .startsWith("400")
                .contains("Unexpected value for /" + field);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            price   | 9007199254740993
            tiny    | -128
            single  | 0.1
            real    | 19.99
            money   | 19.990
            flag    | true
            role    | "ADMIN"
            reals   | [0.0,1.5]
            bytes   | "yA=="
            any     | 0.12345678901234567890123
            loose   | {"a":[19.99,1E+400,12345678901234567890]}
            tree    | {"a":19.990,"b":0.12345678901234567890123}
            at      | "2026-01-02T03:04:05.000000006Z"
            offset  | "2026-01-02T00:30:00+09:00"
            zoned   | "2026-01-02T00:30:00+09:00"
            local   | "2026-01-02T00:30:00"
            day     | "2026-01-02"
            time    | "00:30:00"
            span    | "PT1M30S"
            date    | "2026-01-02T03:04:05.006+00:00"
            compact | "20260102"
            stamp   | 1767323045.000000000
            """)
    void anyOtherComesBackAsItWasSent(String field, String value) {
        assertThat(post("/", "{\"" + field + "\":" + value + "}"))
                .startsWith("200")
                .containsPattern(Pattern.quote("\"" + field + "\":" + value) + "[,}]");
    }

    @Test
    void aFieldMayBeLeftOutOrUnknownButNotGivenTwice() {
        assertThat(post("/", "{\"other\":1,\"boxed\":null}")).startsWith("200");
        assertThat(post("/", "{\"price\":1,\"price\":2}")).startsWith("400").contains("Duplicate field 'price'");
    }

    @Test
    void anUntypedFractionIsADoubleWhereThatHoldsIt() {
        assertThat(post("/types", "[1,19.99,0.12345678901234567890123]"))
                .isEqualTo("200 [Integer, Double, BigDecimal]");
    }

    @Test
    void noCharsetLosesACharacter() {
        assertThat(post("/latin", "[\"\\u0436\"]")).isEqualTo("200 [\"\\u0436\"]");
        assertThat(RawClient.call(
                                server.port(),
                                "POST /latin",
                                "[\"\u00e9\"]",
                                "Content-Type: application/json;charset=US-ASCII")
                        .status())
                .isEqualTo(400);
    }

    @Test
    void aMapperOfTheApplicationsKeepsItsOwnRules() {
        try (FairingServer own =
                start(FairingServer.builder().objectMapper(new ObjectMapper().findAndRegisterModules()))) {
            assertThat(RawClient.call(
                                    own.port(),
                                    "POST /",
                                    "{\"price\":19.99,\"day\":\"2026-01-02\"}",
                                    "Content-Type: application/json")
                            .text())
                    .contains("\"price\":19,", "\"day\":[2026,1,2]");
        }
    }
}
