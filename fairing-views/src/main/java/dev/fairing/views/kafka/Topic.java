package dev.fairing.views.kafka;

import static java.util.Objects.requireNonNull;

import dev.fairing.views.document.ViewFailure;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** A topic of views, and how to reach it. */
public record Topic(String servers, String name, Map<String, String> settings) {
    static final long PATIENCE_SECONDS = 10;
    private static final int MOST_REPLICAS = 3;
    /** A server that is away for longer may miss a deletion. Kafka's own default is one day. */
    private static final Duration TOMBSTONE_LIFE = Duration.ofDays(90);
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
        try {
            return Admin.create(
                    clientSettings(Map.of("default.api.timeout.ms", "5000", "request.timeout.ms", "5000"), Map.of()));
        } catch (KafkaException e) {
            throw unusable(e);
        }
    }

    /** For settings with which no client can be made. */
    ViewFailure unusable(KafkaException cause) {
        return new ViewFailure(400, "Cannot use Kafka at " + servers, cause);
    }

    /** Tells the failures that somebody must mend from those that may pass, for which the text is used. */
    ViewFailure explain(String passing, Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SslAuthenticationException) {
                return new ViewFailure(
                        502, "TLS to Kafka at " + servers + " failed. Check the certificates in its settings", cause);
            } else if (cause instanceof AuthenticationException) {
                return new ViewFailure(502, "Kafka at " + servers + " refuses the login", cause);
            } else if (cause instanceof AuthorizationException
                    || cause instanceof InvalidTopicException
                    || cause instanceof PolicyViolationException) {
                return new ViewFailure(502, "Kafka at " + servers + " refuses the use of the topic " + name, cause);
            } else if (cause instanceof RecordTooLargeException) {
                return new ViewFailure(
                        413,
                        "Even compressed, the view is too large for Kafka. Raise max.request.size and the topic's max.message.bytes",
                        cause);
            }
        }
        return new ViewFailure(503, passing, failure);
    }

    TopicDescription describe(Admin admin) throws InterruptedException, ExecutionException {
        return requireNonNull(
                admin.describeTopics(List.of(name)).allTopicNames().get().get(name));
    }

    /** Left to the brokers, a new topic would have one replica, and would not be compacted but lose its views in a week. */
    void createIfMissing(Admin admin) throws InterruptedException, ExecutionException {
        try {
            describe(admin);
            return;
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                throw e;
            }
        }
        int replicas =
                Math.min(MOST_REPLICAS, admin.describeCluster().nodes().get().size());
        Map<String, String> config = new HashMap<>(
                Map.of("cleanup.policy", "compact", "delete.retention.ms", Long.toString(TOMBSTONE_LIFE.toMillis())));
        if (replicas == MOST_REPLICAS) {
            // A view is then confirmed only once two brokers have it, and one broker may still be away.
            config.put("min.insync.replicas", "2");
        }
        try {
            admin.createTopics(List.of(
                            new NewTopic(name, Optional.empty(), Optional.of((short) replicas)).configs(config)))
                    .all()
                    .get();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
    }
}
