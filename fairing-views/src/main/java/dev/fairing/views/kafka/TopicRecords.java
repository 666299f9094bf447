package dev.fairing.views.kafka;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.views.document.Inputs;
import dev.fairing.views.document.ViewFailure;
import java.util.Arrays;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A view as a Kafka record: plain JSON with no header, or gzip with the header of format 1, or no value at all. */
final class TopicRecords {
    private static final String FORMAT_HEADER = "fairing-format";
    private static final String FORMAT = "1";
    /** Marks a copy of a tombstone, and holds the version of the deletion in decimal. */
    private static final String COPY_HEADER = "fairing-deleted-at";

    private TopicRecords() {}

    static ProducerRecord<byte[], byte[]> encode(String topic, String key, byte @Nullable [] gzip) {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, key.getBytes(UTF_8), gzip);
        record.headers().add(FORMAT_HEADER, FORMAT.getBytes(US_ASCII));
        return record;
    }

    /**
     * A key may have a record in a partition other than its present one, as after the topic has grown. Only a tombstone in
     * that very partition makes compaction remove the record.
     */
    static ProducerRecord<byte[], byte[]> copyOfTombstone(String topic, int partition, String key, long version) {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, partition, key.getBytes(UTF_8), null);
        record.headers().add(FORMAT_HEADER, FORMAT.getBytes(US_ASCII));
        record.headers().add(COPY_HEADER, Long.toString(version).getBytes(US_ASCII));
        return record;
    }

    /** The version of the deletion, if this is a copy of its tombstone. */
    static OptionalLong copiedVersion(ConsumerRecord<byte[], byte[]> record) {
        Header copy = record.headers().lastHeader(COPY_HEADER);
        if (copy == null || copy.value() == null || record.value() != null) {
            return OptionalLong.empty();
        }
        String digits = new String(copy.value(), US_ASCII);
        return digits.matches("\\d{1,18}") ? OptionalLong.of(Long.parseLong(digits)) : OptionalLong.empty();
    }

    static String key(ConsumerRecord<byte[], byte[]> record) {
        return Inputs.key(record.key() == null ? "" : new String(record.key(), UTF_8));
    }

    /** Null for a tombstone. */
    static byte @Nullable [] json(ConsumerRecord<byte[], byte[]> record) {
        Header format = record.headers().lastHeader(FORMAT_HEADER);
        if (record.value() == null || format == null) {
            return record.value();
        }
        if (!Arrays.equals(format.value(), FORMAT.getBytes(US_ASCII))) {
            throw new ViewFailure(400, "Its format needs a newer Fairing");
        }
        return Inputs.gunzip(record.value(), 0);
    }
}
