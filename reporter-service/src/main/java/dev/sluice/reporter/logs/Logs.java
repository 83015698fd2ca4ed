package dev.sluice.reporter.logs;

import dev.sluice.events.AttemptId;
import dev.sluice.events.LogChunk;
import dev.sluice.service.DataFolder;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Each log's bytes are in a file, at their offsets. The database knows which offsets have come. */
@Singleton
public final class Logs {
    private static final long MAX_BYTES = 64L << 30;

    private final Path folder;
    private final EntityManager database;

    /**
     * @param length how many bytes have come with no gap before them
     * @param complete whether that is all there will be
     */
    public record Log(Path file, long length, boolean complete) {}

    Logs(DataFolder data, EntityManager database) {
        this.folder = data.path().resolve("logs");
        this.database = database;
    }

    public void store(LogChunk chunk) {
        if (chunk.offset() < 0 || chunk.offset() > MAX_BYTES - chunk.bytes().length) {
            throw new IllegalArgumentException("a log's offset must be between 0 and 64 GiB, not " + chunk.offset());
        }
        if (chunk.bytes().length > 0) {
            write(chunk);
        }
        database.createNativeQuery("""
                        insert into log values (:name, int8multirange(int8range(:start, :end)), case when :last then :end end)
                        on conflict (name) do update set
                            received = log.received + excluded.received,
                            final_length = coalesce(log.final_length, excluded.final_length)
                        """)
                .setParameter("name", nameOf(chunk.attempt(), chunk.part()))
                .setParameter("start", chunk.offset())
                .setParameter("end", chunk.offset() + chunk.bytes().length)
                .setParameter("last", chunk.last())
                .executeUpdate();
    }

    public Log of(AttemptId attempt, LogChunk.Part part) {
        Object[] row = (Object[]) database.createNativeQuery("""
                        select length, coalesce(length >= (select final_length from log where name = :name), false)
                        from (select coalesce(max(upper(part)), 0) as length
                              from log, unnest(received) part
                              where name = :name and lower(part) = 0) gapless
                        """)
                .setParameter("name", nameOf(attempt, part))
                .getSingleResult();
        return new Log(fileOf(attempt, part), (Long) row[0], (Boolean) row[1]);
    }

    /** The bytes are on the disk before the database says so. */
    private void write(LogChunk chunk) {
        Path file = fileOf(chunk.attempt(), chunk.part());
        try {
            Files.createDirectories(file.getParent());
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                ByteBuffer bytes = ByteBuffer.wrap(chunk.bytes());
                while (bytes.hasRemaining()) {
                    channel.write(bytes, chunk.offset() + bytes.position());
                }
                channel.force(false);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path fileOf(AttemptId attempt, LogChunk.Part part) {
        return folder.resolve(attempt.run().value()).resolve(nameOf(attempt, part) + ".log");
    }

    private static String nameOf(AttemptId attempt, LogChunk.Part part) {
        return part == LogChunk.Part.JOB ? attempt.toString() : attempt + "." + part.word();
    }
}
