package dev.fairing.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.Warnings;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A topic that is deleted and made again while servers follow it. */
@Tag("slow")
@SuppressWarnings("FutureReturnValueIgnored")
class RemadeTopicTest extends WithBrokers {
    private void deleteTopic() throws Exception {
        admin.deleteTopics(List.of(topic)).all().get();
    }

    @Test
    void oldAndNewServersAgreeOnATopicThatWasMadeAgain() throws Exception {
        try (Served old = new Served(following()).ready()) {
            IntStream.range(0, 5).forEach(i -> old.put(k, "1"));
            old.put(j, "1");
            deleteTopic();
            old.awaitFault("has been deleted");
            assertThat(old.get(k)).isEqualTo("1");

            // The server's own write makes it again, compacted, and is visible when it returns.
            assertThat(old.put("own", "2").status()).isEqualTo(204);
            assertThat(old.get("own")).isEqualTo("2");
            producer.send(record(0, 5_000, j, "3")).get();
            try (Served young = new Served(following()).ready()) {
                for (Served served : List.of(old, young)) {
                    served.awaitView(j, "3");
                    assertThat(List.of(served.get(k), served.get("own"))).containsExactly("status 404", "2");
                    assertThat(served.views.fault()).isEmpty();
                }
            }
        }
    }

    @Test
    void withCassandraTheViewsOutliveTheirTopicAndTheLaterRecordWinsOnEveryServer() throws Exception {
        try (Served old = new Served(durable()).ready()) {
            old.put(k, "1");
            old.put(j, "1");
            await().atMost(PATIENCE).until(() -> old.meter("cassandra.unwritten") == 0);
            deleteTopic();
            create(1, "compact");
            producer.send(record(0, 5_000, k, "0")).get();
            send(j, "2");
            try (Served young = new Served(durable()).ready()) {
                for (Served served : List.of(old, young)) {
                    served.awaitView(j, "2");
                    assertThat(served.get(k)).isEqualTo("1");
                }
            }
        }
    }

    @Test
    void aTopicThatAProducerMakesAgainUncompactedIsReportedUntilItIsMended() throws Exception {
        try (Warnings warnings = new Warnings("dev.fairing.views");
                Served served = new Served(following()).ready();
                KafkaProducer<byte[], byte[]> other = producer(Map.of())) {
            deleteTopic();
            served.awaitFault("has been deleted");
            other.send(record(0, System.currentTimeMillis(), k, "1")).get();
            served.awaitFault("is not compacted");
            served.awaitView(k, "1");
            admin.incrementalAlterConfigs(Map.of(
                            new ConfigResource(ConfigResource.Type.TOPIC, topic),
                            List.of(new AlterConfigOp(
                                    new ConfigEntry("cleanup.policy", "compact"), AlterConfigOp.OpType.SET))))
                    .all()
                    .get();
            await().atMost(PATIENCE).until(() -> served.views.fault().isEmpty());
            assertThat(warnings.lines())
                    .filteredOn(line -> line.contains("is not compacted"))
                    .hasSize(1);
        }
    }
}
