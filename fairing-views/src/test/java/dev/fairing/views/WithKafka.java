package dev.fairing.views;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.testkit.Kafka;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.BeforeAll;

/** A real Kafka, which runs until all tests have ended, and a topic of its own for each test. */
abstract class WithKafka {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    static Kafka kafka;
    static Admin admin;
    static KafkaProducer<byte[], byte[]> producer;

    String topic = "t" + UUID.randomUUID().toString().replace("-", "");
    final String k = topic + "/k";
    final String j = topic + "/j";

    @BeforeAll
    static void startKafka() throws IOException {
        if (kafka != null) {
            return;
        }
        kafka = new Kafka(Path.of("target"));
        admin = Admin.create(Map.of("bootstrap.servers", kafka.address()));
        producer = producer(Map.of());
    }

    static KafkaProducer<byte[], byte[]> producer(Map<String, String> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        all.put("bootstrap.servers", kafka.address());
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    ViewsBuilder following() {
        return Views.builder().kafka(kafka.address()).topic(topic);
    }

    void create(int partitions, String policy) throws Exception {
        admin.createTopics(
                        List.of(new NewTopic(topic, partitions, (short) 1).configs(Map.of("cleanup.policy", policy))))
                .all()
                .get();
    }

    ProducerRecord<byte[], byte[]> record(int partition, long time, String key, String json) {
        return new ProducerRecord<>(
                topic,
                partition,
                time,
                key == null ? null : key.getBytes(UTF_8),
                json == null ? null : json.getBytes(UTF_8));
    }

    void send(String key, String json) throws Exception {
        producer.send(record(0, System.currentTimeMillis(), key, json)).get();
    }
}
