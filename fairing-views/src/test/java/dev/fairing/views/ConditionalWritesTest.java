package dev.fairing.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Preconditions where views are in Kafka or Cassandra. ViewsTest has those of views in memory. */
@Tag("slow")
class ConditionalWritesTest extends WithBrokers {
    @Test
    void aPreconditionThatTheStoreCannotCheckIsRefusedWithTheReason() {
        try (Served withKafka = new Served(durable()).ready();
                Served alone = new Served(Views.builder().cassandra(cassandra.address())).ready()) {
            assertThat(withKafka.put(k, "1", "If-None-Match: *").summary())
                    .startsWith("501 ")
                    .contains("Kafka takes a record");
            assertThat(alone.put(k, "1", "If-None-Match: *").summary())
                    .startsWith("501 ")
                    .contains("--conditional-writes");
            assertThat(List.of(withKafka.get(k), alone.get(k))).containsOnly("status 404");
        }
        assertThatThrownBy(durable().conditionalWrites(true)::start).hasMessageContaining("with Kafka");
    }

    @Test
    void preconditionsHoldAcrossTheServersOfOneCassandra() {
        ViewsBuilder settings = Views.builder().cassandra(cassandra.address()).conditionalWrites(true);
        try (Served a = new Served(settings).ready();
                Served b = new Served(settings).ready()) {
            Preconditions.checkEachKind(a, b, k);
            Preconditions.checkThatNoUpdateIsLost(List.of(a, b), j, 20);
        }
    }

    @Test
    void aTransactionThatCannotReplaceAViewFromTheFutureIsNotCalledDone() {
        try (Served served = new Served(
                                Views.builder().cassandra(cassandra.address()).conditionalWrites(true))
                        .ready();
                CqlSession session = Cql.to(cassandra).build()) {
            session.execute(
                    "INSERT INTO fairing.views (key, record) VALUES (?, 0x01) USING TIMESTAMP ?",
                    k,
                    Long.MAX_VALUE / 2);
            assertThat(served.put(k, "1").summary()).startsWith("503 ").contains("in the future");
        }
    }
}
