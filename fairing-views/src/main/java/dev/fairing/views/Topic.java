package dev.fairing.views;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** A topic of views, and how to reach it. */
record Topic(String servers, String name, Map<String, String> settings) {
    static final long PATIENCE_SECONDS = 10;
    /** Kafka checks these against each other, so a user who sets one gets Kafka's defaults for the others. */
    private static final Set<String> TIMES =
            Set.of("linger.ms", "request.timeout.ms", "delivery.timeout.ms", "default.api.timeout.ms");

    /** The user's settings over the defaults, and over both those that views cannot do without. */
    Map<String, Object> clientSettings(Map<String, String> defaults, Map<String, String> required) {
        Map<String, Object> all = new HashMap<>(defaults);
        if (!Collections.disjoint(settings.keySet(), TIMES)) {
            all.keySet().removeAll(TIMES);
        }
        all.put("enable.metrics.push", "false");
        all.putAll(settings);
        all.putAll(required);
        all.put("bootstrap.servers", servers);
        return all;
    }

    Admin admin() {
        return Admin.create(
                clientSettings(Map.of("default.api.timeout.ms", "5000", "request.timeout.ms", "5000"), Map.of()));
    }

    /** Left to the broker, a new topic would not be compacted, and would lose its views in a week. */
    void createIfMissing(Admin admin) throws InterruptedException, ExecutionException {
        try {
            admin.describeTopics(List.of(name)).allTopicNames().get();
            return;
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                throw e;
            }
        }
        try {
            admin.createTopics(List.of(new NewTopic(name, Optional.empty(), Optional.empty())
                            .configs(Map.of("cleanup.policy", "compact"))))
                    .all()
                    .get();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
    }
}
