package dev.sluice.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.events.Topic;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A record on sluice.dead-letters. Of a header that comes twice the last counts, which is the one that Sluice added. */
public record Letter(ConsumerRecord<String, byte[]> record) {
    static final String REASON = "sluice-reason";
    static final String ORIGIN = "sluice-origin";
    static final String SERVICE = "sluice-service";

    private static final Pattern ID = Pattern.compile("(\\d{1,6})-(\\d{1,18})");
    private static final Pattern PLACE = Pattern.compile("([\\w.-]+)/(\\d{1,6})/(\\d{1,18})");

    record Place(TopicPartition partition, long offset) {}

    static Optional<Place> placeOf(String id) {
        return Optional.of(ID.matcher(id))
                .filter(Matcher::matches)
                .map(parts -> place(Topic.DEAD_LETTERS.kafkaName(), parts.group(1), parts.group(2)));
    }

    /** PARTITION-OFFSET. */
    public String id() {
        return record.partition() + "-" + record.offset();
    }

    public Instant at() {
        return Instant.ofEpochMilli(record.timestamp());
    }

    /** TOPIC/PARTITION/OFFSET. */
    public String origin() {
        return header(ORIGIN);
    }

    public String service() {
        return header(SERVICE).replaceFirst("^/(sluice-)?", "");
    }

    public String reason() {
        return header(REASON);
    }

    public Map<String, String> headers() {
        Map<String, String> headers = new TreeMap<>();
        record.headers().forEach(header -> headers.put(header.key(), text(header.value())));
        return headers;
    }

    public String value() {
        return text(record.value());
    }

    /** Empty unless it lies on a topic that services read. */
    Optional<Place> originalPlace() {
        return Optional.of(PLACE.matcher(origin()))
                .filter(Matcher::matches)
                .filter(parts -> Arrays.stream(Topic.values())
                        .anyMatch(topic ->
                                topic != Topic.DEAD_LETTERS && topic.kafkaName().equals(parts.group(1))))
                .map(parts -> place(parts.group(1), parts.group(2), parts.group(3)));
    }

    private static Place place(String topic, String partition, String offset) {
        return new Place(new TopicPartition(topic, Integer.parseInt(partition)), Long.parseLong(offset));
    }

    private String header(String name) {
        Header header = record.headers().lastHeader(name);
        return header == null ? "" : text(header.value());
    }

    private static String text(byte @Nullable [] bytes) {
        return bytes == null ? "" : new String(bytes, UTF_8);
    }
}
