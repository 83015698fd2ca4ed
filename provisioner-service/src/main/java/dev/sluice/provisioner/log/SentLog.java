package dev.sluice.provisioner.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.events.AttemptId;
import dev.sluice.events.LogChunk;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** How far an attempt's provisioning log has come. It commits with each chunk, so no offset is given out twice. */
@Entity
@Table(name = "provision_log")
public class SentLog {
    /** Of a whole log, which thus always fits one chunk. */
    static final int MAX_BYTES = 200 * 1024;

    private static final byte[] CUT = "[the provisioning log is cut off here]\n".getBytes(UTF_8);

    @Id
    private String attempt;

    private int length;
    private boolean closed;

    @SuppressWarnings("UnusedVariable") // Queries read it.
    private Instant createdAt;

    protected SentLog() {}

    SentLog(AttemptId attempt, Instant now) {
        this.attempt = attempt.toString();
        createdAt = now;
    }

    Optional<LogChunk> append(List<byte[]> lines, boolean last) {
        if (closed) {
            return Optional.empty();
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        closed = last;
        for (byte[] line : lines) {
            if (length + text.size() + line.length > MAX_BYTES) {
                text.writeBytes(CUT);
                closed = true;
                break;
            }
            text.writeBytes(line);
        }
        int offset = length;
        length += text.size();
        return Optional.of(new LogChunk(
                AttemptId.fromString(attempt), offset, text.toByteArray(), closed, LogChunk.Part.PROVISION));
    }
}
