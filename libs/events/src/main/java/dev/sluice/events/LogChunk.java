package dev.sluice.events;

/**
 * Bytes of an attempt's log. A chunk may come twice, or overlap another; bytes at one offset never differ.
 *
 * @param last whether the log ends with this chunk. Every job's log gets one, even if it is empty
 */
@SuppressWarnings("ArrayRecordComponent") // Chunks are passed on, never compared.
public record LogChunk(AttemptId attempt, long offset, byte[] bytes, boolean last, Part part) implements Event {
    /** An attempt has a log for each part, with offsets of its own. */
    public enum Part implements Word {
        JOB,
        PROVISION
    }

    /** Well below Kafka's 1 MB, also in Base64. */
    public static final int MAX_BYTES = 256 * 1024;

    @Override
    public Topic topic() {
        return Topic.LOGS;
    }

    @Override
    public String key() {
        return attempt.toString();
    }
}
