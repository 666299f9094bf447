package dev.fairing.views;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import dev.fairing.testkit.Cassandra;
import dev.fairing.testkit.Kafka;
import dev.fairing.testkit.Warnings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartitionInfo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Three Kafka brokers and three Cassandra nodes. They take too long for bin/test, so bin/check-clusters runs this. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ClustersCheck {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int WRITERS = 3;
    private static final int KEYS = 10;

    private static List<Kafka> brokers;
    private static List<Cassandra> nodes;

    @BeforeAll
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    static void start(@TempDir Path folder) throws IOException {
        nodes = Cassandra.cluster(folder);
        brokers = Kafka.cluster(folder);
        awaitAllNodes();
    }

    @AfterAll
    static void stop() {
        brokers.forEach(Kafka::close);
        nodes.forEach(Cassandra::close);
    }

    /** Until each node takes a read that needs all three. */
    private static void awaitAllNodes() {
        await().atMost(PATIENCE).ignoreExceptions().untilAsserted(() -> {
            try (CqlSession session = Cql.to(nodes.get(0)).build()) {
                assertThat(session.getMetadata().getNodes().values())
                        .hasSize(3)
                        .allSatisfy(node -> session.execute(SimpleStatement.newInstance(
                                        "SELECT * FROM system_distributed.view_build_status LIMIT 1")
                                .setConsistencyLevel(ConsistencyLevel.ALL)
                                .setNode(node)));
            }
        });
    }

    private static String bootstrap() {
        return brokers.stream().map(Kafka::address).collect(Collectors.joining(","));
    }

    private static ViewsBuilder inCassandra(String keyspace) {
        return Views.builder()
                .cassandra(nodes.stream().map(Cassandra::address).collect(Collectors.joining(",")))
                .keyspace(keyspace);
    }

    @Test
    void serversThatFirstStartTogetherMakeTheSameTables() {
        try (Warnings warnings = new Warnings("dev.fairing.views");
                CqlSession session = Cql.to(nodes.get(0)).build()) {
            // A later round follows a DROP, after which the same ids must not bring old views back.
            for (int round = 0; round < 3; round++) {
                List<Views> servers = IntStream.range(0, 6)
                        .mapToObj(i -> Views.builder()
                                .cassandra(nodes.get(i % 3).address())
                                .keyspace("together")
                                .start())
                        .toList();
                await().atMost(PATIENCE).until(() -> servers.stream().allMatch(Views::isReady));
                await().atMost(PATIENCE).until(session::checkSchemaAgreement);
                assertThat(session.getMetadata().getNodes().values().stream()
                                .map(node -> session.execute(SimpleStatement.newInstance(
                                                        "SELECT id FROM system_schema.tables WHERE keyspace_name = 'together'")
                                                .setNode(node))
                                        .map(row -> row.getUuid(0))
                                        .all())
                                .distinct())
                        .singleElement()
                        .satisfies(ids -> assertThat(ids).hasSize(2));
                assertThat(session.execute(SimpleStatement.newInstance("SELECT key FROM together.views")
                                .setConsistencyLevel(ConsistencyLevel.ALL)))
                        .isEmpty();
                IntStream.range(0, 30).forEach(i -> servers.get(i % 6).put("k" + i, "1".getBytes(UTF_8)));
                assertThat(session.execute(SimpleStatement.newInstance("SELECT key FROM together.views")
                                .setConsistencyLevel(ConsistencyLevel.ALL)))
                        .hasSize(30);
                servers.forEach(Views::close);
                assertThat(warnings.lines()).noneMatch(line -> line.contains("timestamp"));
                session.execute("DROP KEYSPACE together");
            }
        }
    }

    @Test
    void noAcknowledgedViewIsLostWithTheTopicsLeaderAndACassandraNode() throws Exception {
        ViewsBuilder inMemory = Views.builder().kafka(bootstrap());
        ViewsBuilder both = inCassandra("both").kafka(bootstrap());
        try (Served a = new Served(inMemory).ready();
                Served b = new Served(both).ready();
                Served c = new Served(both.maxMemory(1)).ready();
                Admin admin = Admin.create(Map.of("bootstrap.servers", bootstrap()))) {
            TopicPartitionInfo partition = admin.describeTopics(List.of(ViewsBuilder.DEFAULT_TOPIC))
                    .allTopicNames()
                    .get()
                    .get(ViewsBuilder.DEFAULT_TOPIC)
                    .partitions()
                    .get(0);
            assertThat(partition.replicas()).hasSize(3);
            Kafka leader = brokers.get(partition.leader().id());
            Traffic traffic = new Traffic(List.of(a, b, c));
            traffic.awaitMore();
            leader.close();
            traffic.awaitMore();
            nodes.get(0).close();
            traffic.awaitMore();
            leader.start();
            nodes.get(0).start();
            awaitAllNodes();
            traffic.awaitMore();
            traffic.stop();

            await().atMost(PATIENCE).until(() -> c.meter("kafka.lag") + c.meter("cassandra.unwritten") == 0);
            try (Served fromKafka = new Served(inMemory).ready();
                    Served fromCassandra = new Served(inCassandra("both")).ready()) {
                traffic.expectAgreement(List.of(a, b, c, fromKafka, fromCassandra));
            }
        }
    }

    @Test
    void noAcknowledgedViewIsLostWithANodeOfCassandraAlone() throws Exception {
        ViewsBuilder plain = inCassandra("alone").maxAge(Duration.ofMillis(200));
        ViewsBuilder conditional = inCassandra("conditional").conditionalWrites(true);
        try (Served a = new Served(plain).ready();
                Served b = new Served(plain).ready();
                Served c = new Served(conditional).ready();
                Served d = new Served(conditional).ready()) {
            Traffic traffic = new Traffic(List.of(a, b));
            traffic.awaitMore();
            Preconditions.checkEachKind(c, d, "k");
            nodes.get(1).close();
            Preconditions.checkThatNoUpdateIsLost(List.of(c, d), "counter", 50);
            traffic.awaitMore();
            nodes.get(1).start();
            awaitAllNodes();
            traffic.awaitMore();
            traffic.stop();
            try (Served young = new Served(plain).ready()) {
                traffic.expectAgreement(List.of(a, b, young));
            }
        }
    }

    /** Writers that each count up through keys of their own, and read back what was acknowledged. */
    private static final class Traffic {
        private final Map<String, Integer> acknowledged = new ConcurrentHashMap<>();
        private final AtomicInteger writes = new AtomicInteger();
        private final AtomicInteger failures = new AtomicInteger();
        private final List<CompletableFuture<Void>> writers;
        private volatile boolean stopped;

        Traffic(List<Served> servers) {
            writers = IntStream.range(0, WRITERS)
                    .mapToObj(writer ->
                            CompletableFuture.runAsync(() -> write(writer, servers), task -> new Thread(task).start()))
                    .toList();
        }

        private void write(int writer, List<Served> servers) {
            for (int count = 1; !stopped; count++) {
                // Every other key is written once, so that a later write cannot hide its loss.
                String key = "w" + writer + (count % 2 == 0 ? "/once" + count : "/" + count % KEYS);
                Served served = servers.get(count % servers.size());
                try {
                    served.views.put(key, Integer.toString(count).getBytes(UTF_8));
                } catch (ViewException unknown) {
                    assertThat(unknown.status()).as(unknown.getMessage()).isEqualTo(503);
                    failures.incrementAndGet();
                    continue;
                }
                acknowledged.put(key, count);
                writes.incrementAndGet();
                assertThat(served.get(key)).as(key).isIn(Integer.toString(count), "status 503");
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
        }

        void awaitMore() {
            int wanted = writes.get() + 100;
            await().atMost(PATIENCE)
                    .until(() -> writes.get() >= wanted || writers.stream().anyMatch(CompletableFuture::isDone));
        }

        void stop() {
            stopped = true;
            writers.forEach(CompletableFuture::join);
            System.out.println(writes + " writes were acknowledged, and " + failures + " had an unknown outcome");
        }

        /** A write whose outcome was unknown may have replaced an acknowledged one, but then on all servers. */
        void expectAgreement(List<Served> servers) {
            await().atMost(PATIENCE)
                    .untilAsserted(() -> acknowledged.forEach((key, count) -> {
                        assertThat(servers.stream()
                                        .map(served -> served.get(key))
                                        .distinct())
                                .as(key)
                                .singleElement()
                                .satisfies(view -> assertThat(view).asInt().isGreaterThanOrEqualTo(count));
                    }));
            await().atMost(PATIENCE)
                    .until(() -> servers.stream()
                            .allMatch(served -> served.views.fault().isEmpty()));
        }
    }
}
