package dev.fairing.views.kafka;

import static java.util.Objects.requireNonNull;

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
            ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
            Config config = requireNonNull(
                    admin.describeConfigs(List.of(resource)).all().get().get(resource));
            report(problems(topic, config, admin.describeCluster().nodes().get().size()));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthorizationException) {
                report(List.of("Kafka does not show whether the topic " + name
                        + " is compacted. Allow this user DescribeConfigs on it"));
            }
        }
    }

    private List<String> problems(TopicDescription topic, Config config, int brokers) {
        List<String> problems = new ArrayList<>();
        String policy = valueOf(config, "cleanup.policy");
        boolean expires = !valueOf(config, "retention.ms").equals("-1")
                || !valueOf(config, "retention.bytes").equals("-1");
        boolean losesViews = expires && policy.contains("delete");
        String remedy = ". Its cleanup.policy is " + policy + ". Set that to compact";
        if (!policy.contains("compact")) {
            problems.add("The topic " + name + " is not compacted, and so "
                    + (losesViews ? "loses its views when they are old" : "grows for ever") + remedy);
        } else if (losesViews) {
            problems.add("The topic " + name + " deletes old records, and with them views" + remedy);
        }
        // A topic with both policies was given them on purpose.
        fault = losesViews && !policy.contains("compact") ? problems.get(0) : null;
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
