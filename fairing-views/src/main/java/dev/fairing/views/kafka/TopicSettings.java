package dev.fairing.views.kafka;

import static java.util.Objects.requireNonNull;

import dev.fairing.views.document.ViewFailure;
import dev.fairing.views.store.Outage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports the settings by which a topic would lose views. But for {@link #fault}, only the watcher's thread calls it. */
final class TopicSettings {
    private static final Logger LOG = LoggerFactory.getLogger(Outage.LOGGER);
    private static final long CHECK_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final String POLICY = "cleanup.policy";

    private final String name;
    private final Admin admin;
    private String checkedId = "";
    private long nextCheck;
    private List<String> reported = List.of();
    private volatile @Nullable String fault;

    TopicSettings(String name, Admin admin) {
        this.name = name;
        this.admin = admin;
    }

    /** Asks at once for a new topic, and otherwise only from time to time. */
    void check(TopicDescription topic) throws InterruptedException {
        String id = topic.topicId().toString();
        if (id.equals(checkedId) && System.nanoTime() - nextCheck < 0) {
            return;
        }
        checkedId = id;
        nextCheck = System.nanoTime() + CHECK_NANOS;
        try {
            Config config = configOf(name, admin);
            report(problems(topic, config, admin.describeCluster().nodes().get().size()));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthorizationException) {
                report(List.of("Kafka does not show whether the topic " + name
                        + " is compacted. Allow this user DescribeConfigs on it"));
            }
        }
    }

    private static Config configOf(String name, Admin admin) throws InterruptedException, ExecutionException {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
        return requireNonNull(
                admin.describeConfigs(List.of(resource)).all().get().get(resource));
    }

    /** Throws if the topic would delete a view when it is old. A user who may not see its settings is let through. */
    static void requireLasting(String name, Admin admin) throws InterruptedException, ExecutionException {
        try {
            String loss = lossOf(name, configOf(name, admin));
            if (loss != null) {
                throw new ViewFailure(502, loss);
            }
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof AuthorizationException)) {
                throw e;
            }
        }
    }

    /** A topic that is compacted as well was given its retention on purpose. */
    private static @Nullable String lossOf(String name, Config config) {
        return expires(config) && !valueOf(config, POLICY).contains("compact")
                ? "The topic " + name + " is not compacted, and so loses its views when they are old" + remedy(config)
                : null;
    }

    private static boolean expires(Config config) {
        return valueOf(config, POLICY).contains("delete")
                && !(valueOf(config, "retention.ms").equals("-1")
                        && valueOf(config, "retention.bytes").equals("-1"));
    }

    private static String remedy(Config config) {
        return ". Its cleanup.policy is " + valueOf(config, POLICY) + ". Set that to compact";
    }

    private List<String> problems(TopicDescription topic, Config config, int brokers) {
        List<String> problems = new ArrayList<>();
        String loss = lossOf(name, config);
        fault = loss;
        if (loss != null) {
            problems.add(loss);
        } else if (!valueOf(config, POLICY).contains("compact")) {
            problems.add("The topic " + name + " is not compacted, and so grows for ever" + remedy(config));
        } else if (expires(config)) {
            problems.add("The topic " + name + " deletes old records, and with them views" + remedy(config));
        }
        if (brokers > 1
                && topic.partitions().stream()
                        .anyMatch(partition -> partition.replicas().size() == 1)) {
            problems.add("The topic " + name + " has only one replica, so losing one of the " + brokers
                    + " brokers can lose views");
        }
        return problems;
    }

    private static String valueOf(Config config, String setting) {
        return Optional.ofNullable(config.get(setting)).map(ConfigEntry::value).orElse("");
    }

    private void report(List<String> problems) {
        problems.stream().filter(problem -> !reported.contains(problem)).forEach(problem -> LOG.warn("{}", problem));
        reported = problems;
    }

    Optional<String> fault() {
        return Optional.ofNullable(fault);
    }
}
