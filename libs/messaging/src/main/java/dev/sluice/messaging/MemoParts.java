package dev.sluice.messaging;

import dev.sluice.events.Json;
import dev.sluice.events.Topic;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;

/** Cuts memos into records that fit in Kafka, and joins them again. A part's id is MEMO/INDEX/COUNT. */
final class MemoParts {
    /** A whole batch of the outbox is in memory at once. */
    static final int BYTES = 64 * 1024;

    private final Map<String, SortedMap<Integer, byte[]>> incomplete = new HashMap<>();

    /** @param id that of its first part */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Whole(String id, String type, byte[] data) {
        Memo memo() {
            try {
                Class<?> named =
                        Class.forName(type, false, Thread.currentThread().getContextClassLoader());
                return Json.read(data, named.asSubclass(Memo.class));
            } catch (ClassNotFoundException e) {
                throw new IllegalArgumentException("unknown memo " + type, e);
            }
        }
    }

    /** @param key the same for all of one database's memos, which keeps them in order */
    static List<Envelope> of(Memo memo, String key) {
        byte[] data = Json.write(memo);
        String name = UUID.randomUUID().toString();
        int count = (data.length + BYTES - 1) / BYTES;
        return IntStream.range(0, count)
                .mapToObj(index -> new Envelope(
                        name + "/" + index + "/" + count,
                        Topic.MEMOS.kafkaName(),
                        key,
                        memo.getClass().getName(),
                        Instant.now(),
                        Arrays.copyOfRange(data, index * BYTES, Math.min(data.length, (index + 1) * BYTES))))
                .toList();
    }

    /** Returns the memo that this part completes. Parts may come twice. */
    Optional<Whole> add(String id, String type, byte[] data) {
        List<String> words = List.of(id.split("/", -1));
        SortedMap<Integer, byte[]> parts = incomplete.computeIfAbsent(words.get(0), name -> new TreeMap<>());
        parts.put(Integer.parseInt(words.get(1)), data);
        if (parts.size() < Integer.parseInt(words.get(2))) {
            return Optional.empty();
        }
        incomplete.remove(words.get(0));
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        parts.values().forEach(whole::writeBytes);
        return Optional.of(new Whole(words.get(0) + "/0/" + words.get(2), type, whole.toByteArray()));
    }
}
