package dev.fairing.views;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import dev.fairing.views.kafka.Topic;
import dev.fairing.views.kafka.TopicReader;
import dev.fairing.views.store.MemoryStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Views on a real Kafka and a real Cassandra. */
@SuppressWarnings("FutureReturnValueIgnored")
@Tag("slow")
class BrokersTest extends WithBrokers {

    /** The view {"a":1} as format 1 stores it. It must open for ever. */
    private static final byte[] GZIP_OF_FORMAT_1 =
            HexFormat.of().parseHex("1f8b0800000000000203ab564a54b232ac0500afac1b5607000000");

    @Test
    void aLogThatEndsInAnAbortedTransactionBecomesReadyWithoutIt() throws Exception {
        create(2, "compact");
        try (KafkaProducer<byte[], byte[]> transactional = producer(Map.of("transactional.id", topic))) {
            transactional.initTransactions();
            transactional.beginTransaction();
            transactional.send(record(0, 1, k, "1"));
            transactional.commitTransaction();
            transactional.beginTransaction();
            transactional.send(record(0, 2, j, "2")).get();
            transactional.abortTransaction();
        }
        try (Served served = new Served(following()).ready()) {
            served.awaitView(k, "1");
            assertThat(served.get(j)).isEqualTo("status 404");
            await().atMost(PATIENCE).until(() -> served.meter("kafka.lag") == 0);
        }
    }

    @Test
    void untilTheEndIsReachedThereIsNoFalse404() throws Exception {
        create(1, "compact,delete");
        for (int i = -100; i < 10_000; i++) {
            producer.send(record(0, System.currentTimeMillis(), "k" + i, Integer.toString(i)));
        }
        producer.flush();
        admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(100)))
                .all()
                .get();
        // The broker holds each fetch back for longer than a poll.
        try (Served served = new Served(
                following().kafkaConfig(Map.of("fetch.min.bytes", "50000000", "fetch.max.wait.ms", "1500")))) {
            Set<String> seen = ConcurrentHashMap.newKeySet();
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> seen.add(served.get("k9999")) && seen.contains("9999"));
            assertThat(seen).containsOnly("status 503", "9999");
            assertThat(served.meter("held")).isEqualTo(10_000);
        }
    }

    @Test
    void aTombstoneHoldsLiveAndAfterARestartWhileCassandraStillHasTheView() throws Exception {
        try (Served served = new Served(durable()).ready()) {
            served.put(k, "1");
            served.put(k + "2", "1");
            send(k + "2", null);
            served.awaitView(k + "2", "status 404");
        }
        send(k, null);
        send(j, "2");
        for (int restart = 0; restart < 2; restart++) {
            try (Served served = new Served(durable().maxMemory(1)).ready()) {
                assertThat(List.of(served.get(k), served.get(k + "2"), served.get(j)))
                        .containsExactly("status 404", "status 404", "2");
            }
        }
    }

    @Test
    void aRestartReadsCassandraAndNotTheTopic() throws Exception {
        try (Served first = new Served(durable()).ready()) {
            send(j, "not json");
            first.put(k, "1");
            await().atMost(PATIENCE).untilAsserted(() -> {
                try (Served second = new Served(durable()).ready()) {
                    assertThat(second.meter("held") + second.meter("kafka.bad.records"))
                            .isZero();
                    assertThat(IntStream.range(0, 50).parallel().mapToObj(i -> second.get(k)))
                            .containsOnly("1");
                    assertThat(second.meter("cassandra.reads")).isEqualTo(1);
                }
            });
        }
    }

    @Test
    void aLargeViewPassesDefaultLimitsAndOneThatCannotIsAClearError() {
        String large = IntStream.range(0, 100_000)
                .mapToObj(i -> "{\"id\":" + i + ",\"a\":true}")
                .collect(Collectors.joining(",", "[", "]"));
        byte[] noise = new byte[1_500_000];
        new SplittableRandom(1).nextBytes(noise);
        try (ViewPublisher publisher = new ViewPublisher(kafka.address(), topic, Map.of());
                Served served = new Served(following())) {
            publisher.publish(k, "1".getBytes(UTF_8));
            publisher.publish(k, large.getBytes(UTF_8));
            assertThat(large.length()).isGreaterThan(2_000_000);
            await().atMost(PATIENCE).until(() -> served.get(k).equals(large));
            assertThatThrownBy(() -> publisher.publish(
                            k, ('"' + Base64.getEncoder().encodeToString(noise) + '"').getBytes(UTF_8)))
                    .hasMessageContaining("too large for Kafka");
            publisher.delete(k);
            served.awaitView(k, "status 404");
        }
    }

    @Test
    void badRecordsAreCountedAndPassedAndFormat1Opens() throws Exception {
        create(1, "compact,delete");
        send(k, "1");
        send(k, "{");
        for (String formatAndKey : List.of("2" + k, "1" + j)) {
            ProducerRecord<byte[], byte[]> packed =
                    new ProducerRecord<>(topic, formatAndKey.substring(1).getBytes(UTF_8), GZIP_OF_FORMAT_1);
            packed.headers().add("fairing-format", formatAndKey.substring(0, 1).getBytes(UTF_8));
            producer.send(packed).get();
        }
        try (Served served = new Served(following()).ready()) {
            assertThat(List.of(served.get(k), served.get(j))).containsExactly("1", "{\"a\":1}");
            assertThat(served.meter("kafka.bad.records")).isEqualTo(2);
            assertThat(served.views.fault()).isEmpty();
        }
    }

    @Test
    void aReaderThatDiesFailsHealth() throws Exception {
        create(1, "compact");
        send(k, "1");
        try (TopicReader reader =
                new TopicReader(new Topic(kafka.address(), topic, Map.of()), new MemoryStore(1000), json -> {
                    throw new LinkageError("expected by a test");
                })) {
            await().dontCatchUncaughtExceptions()
                    .atMost(PATIENCE)
                    .until(() -> reader.fault().orElse("").contains("died"));
        }
    }

    @Test
    void aRowOfFormat1Opens() {
        try (Served served = new Served(Views.builder().cassandra(cassandra.address())).ready();
                CqlSession session = Cql.to(cassandra).build()) {
            String insert = "INSERT INTO fairing.views (key, record) VALUES (?, ?)";
            session.execute(
                    insert,
                    k,
                    ByteBuffer.allocate(1 + GZIP_OF_FORMAT_1.length)
                            .put((byte) 1)
                            .put(GZIP_OF_FORMAT_1)
                            .flip());
            session.execute(insert, j, ByteBuffer.wrap(new byte[] {1}));
            session.execute(insert, j + "2", ByteBuffer.wrap(new byte[] {2}));
            assertThat(List.of(served.get(k), served.get(j), served.get(j + "2")))
                    .containsExactly("{\"a\":1}", "status 404", "status 503");
        }
    }

    @Test
    void theLogsOrderDecidesInAPartitionAndTimeBetweenThemEvenIfOneIsNew() throws Exception {
        create(1, "compact");
        try (Served served = new Served(following()).ready()) {
            producer.send(record(0, 5_000, k, "1"));
            producer.send(record(0, 4_000, k, "2"));
            producer.send(record(0, 6_000, j, null)).get();
            served.awaitView(k, "2");
            admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(2)))
                    .all()
                    .get();
            producer.send(record(1, 3_000, k, "3"));
            producer.send(record(1, 3_000, j, "3"));
            producer.send(record(1, 3_000, "last", "3"));
            served.awaitView("last", "3");
            assertThat(List.of(served.get(k), served.get(j))).containsExactly("2", "status 404");
        }
    }

    @Test
    void aRecordWithNoRoomIsUnavailableAndNeverStaleOrAbsent() throws Exception {
        try (Served served = new Served(following().maxMemory(3_000)).ready()) {
            String large = "\"" + "x".repeat(5_000) + "\"";
            served.put(k, "1");
            assertThat(served.put(k, large).status()).isEqualTo(507);
            send(k, large);
            served.awaitView(k, "status 503");
            assertThat(served.views.fault()).isPresent();
            served.put(k, "2");
            assertThat(served.get(k)).isEqualTo("2");
            assertThat(served.views.fault()).isEmpty();
        }
    }

    @Test
    void withCassandraAloneAnotherServersWriteShowsAfterTheSetAge() {
        try (Served a = new Served(Views.builder().cassandra(cassandra.address())).ready();
                Served b = new Served(
                                Views.builder().cassandra(cassandra.address()).maxAge(Duration.ofMillis(300)))
                        .ready()) {
            assertThat(b.get(k)).isEqualTo("status 404");
            a.put(k, "1");
            assertThat(b.get(k)).isEqualTo("1");
            a.put(k, "2");
            b.awaitView(k, "2");
            a.delete(k);
            b.awaitView(k, "status 404");
        }
    }

    @Test
    void twoServersConvergeThroughARestartOfKafkaMidStream() throws Exception {
        create(3, "compact");
        try (Served a = new Served(following()).ready();
                Served b = new Served(following()).ready()) {
            IntConsumer publish = i ->
                    producer.send(record(i % 50 % 3, System.currentTimeMillis(), "k" + i % 50, Integer.toString(i)));
            IntStream.range(0, 1_500).forEach(publish);
            a.awaitView("k49", "1499");
            IntStream.range(1_500, 2_000).forEach(publish);
            kafka.close();
            try {
                await().atMost(PATIENCE).until(() -> a.views.fault().isPresent());
                assertThat(a.get("k49")).matches("1\\d[49]9");
            } finally {
                kafka.start();
            }
            IntStream.range(2_000, 3_000).forEach(publish);
            for (int key = 0; key < 50; key++) {
                a.awaitView("k" + key, Integer.toString(2_950 + key));
                b.awaitView("k" + key, Integer.toString(2_950 + key));
            }
            await().atMost(PATIENCE).until(() -> a.views.fault().isEmpty());
        }
    }

    @Test
    void withCassandraDownMemoryIsServedAMissIs503AndNothingIsLostWhenItReturnsElsewhere() throws Exception {
        point("cassandra.test", cassandra.socketAddress().getHostString());
        try (Served served = new Served(following()
                        .cassandra("cassandra.test:" + cassandra.socketAddress().getPort())
                        .maxAge(Duration.ZERO))
                .ready()) {
            served.put(k, "1");
            served.put(j, "1");
            await().atMost(PATIENCE).until(() -> served.meter("cassandra.unwritten") == 0);
            cassandra.close();
            try {
                assertThat(List.of(served.get(k), served.get(topic + "/absent")))
                        .containsExactly("1", "status 503");
                assertThat(served.views.fault()).isPresent();
                served.put(k, "2");
                served.delete(j);
                assertThat(List.of(served.get(k), served.get(j))).containsExactly("2", "status 404");
            } finally {
                cassandra.moveTo("127.0.0.2");
                point("cassandra.test", "127.0.0.2");
            }
            await().atMost(PATIENCE)
                    .until(() -> served.meter("cassandra.unwritten") == 0
                            && served.views.fault().isEmpty());
        }
        try (Served alone = new Served(Views.builder().cassandra(cassandra.address())).ready()) {
            assertThat(List.of(alone.get(k), alone.get(j))).containsExactly("2", "status 404");
        }
    }

    /** This JVM looks names up in a file, as the POM says. */
    private static void point(String name, String address) throws IOException {
        Files.writeString(
                Path.of(System.getProperty("jdk.net.hosts.file")), address + " " + name + "\n127.0.0.1 localhost\n");
    }
}
