package dev.sluice.reporter.artifacts;

import static java.util.Comparator.comparingInt;

import dev.sluice.api.ArtifactList;
import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import dev.sluice.reporter.retention.Expiring;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;
import org.hibernate.Session;

/** The index of what is in the store, inside the caller's transaction. */
@Singleton
public final class Artifacts implements Expiring {
    private static final String ARCHIVES = "select attempt, object, length, files, bytes, problem from artifact_bundle";
    private static final String MEMBERS = "select path, start, bytes, link from artifact_file where attempt = ?1";
    private static final int BATCH = 2_000;

    private final Session database;

    Artifacts(Session database) {
        this.database = database;
    }

    public ArtifactList of(RunId run) {
        return new ArtifactList(
                database
                        .createNativeQuery(ARCHIVES + " where run = ?1", Archive.class)
                        .setParameter(1, run.value())
                        .list()
                        .stream()
                        .map(Archive::bundle)
                        .sorted(comparingInt((ArtifactList.Bundle bundle) ->
                                        bundle.attempt().cell())
                                .thenComparingInt(bundle -> bundle.attempt().number()))
                        .toList());
    }

    public ArtifactList.Files filesOf(AttemptId attempt) {
        try (Stream<Member> members = database
                .createNativeQuery(MEMBERS + " order by path", Member.class)
                .setParameter(1, attempt.toString())
                .setFetchSize(BATCH)
                .stream()) {
            return new ArtifactList.Files(
                    members.map(member -> new ArtifactList.File(member.path(), member.bytes(), member.link()))
                            .toList());
        }
    }

    /** No upload replaces it until the transaction ends, so the members that are read next are its own. */
    Optional<Archive> archiveOf(AttemptId attempt) {
        return database.createNativeQuery(ARCHIVES + " where attempt = ?1 for share", Archive.class)
                .setParameter(1, attempt.toString())
                .uniqueResultOptional();
    }

    Optional<Member> member(AttemptId attempt, String path) {
        return database.createNativeQuery(MEMBERS + " and path = ?2", Member.class)
                .setParameter(1, attempt.toString())
                .setParameter(2, path)
                .uniqueResultOptional();
    }

    /** Returns the archive that it replaces. Two transactions must not do this for one attempt at once. */
    Optional<Archive> put(Archive archive, Collection<Member> members) {
        AttemptId attempt = AttemptId.fromString(archive.attempt());
        Optional<Archive> replaced = archiveOf(attempt);
        database.createNativeMutationQuery("""
                        insert into artifact_bundle values (?1, ?2, ?3, ?4, ?5, ?6, ?7)
                        on conflict (attempt) do update set object = ?3, length = ?4, files = ?5, bytes = ?6, problem = ?7
                        """)
                .setParameter(1, archive.attempt())
                .setParameter(2, attempt.run().value())
                .setParameter(3, archive.object())
                .setParameter(4, archive.length())
                .setParameter(5, archive.files())
                .setParameter(6, archive.bytes())
                .setParameter(7, archive.problem(), String.class)
                .executeUpdate();
        if (replaced.isPresent()) {
            update("delete from artifact_file where attempt = ?1", archive.attempt());
        }
        add(attempt, members);
        return replaced;
    }

    void add(AttemptId attempt, Collection<Member> members) {
        database.doWork(connection -> insert(connection, attempt, members));
    }

    @Override
    public void forget(RunId run) {
        update(
                "delete from artifact_file where attempt in (select attempt from artifact_bundle where run = ?1)",
                run.value());
        update("delete from artifact_bundle where run = ?1", run.value());
    }

    private static void insert(Connection connection, AttemptId attempt, Collection<Member> members)
            throws SQLException {
        try (PreparedStatement insert =
                connection.prepareStatement("insert into artifact_file values (?, ?, ?, ?, ?)")) {
            int count = 0;
            for (Member member : members) {
                insert.setString(1, attempt.toString());
                insert.setString(2, member.path());
                insert.setLong(3, member.start());
                insert.setLong(4, member.bytes());
                insert.setString(5, member.link());
                insert.addBatch();
                if (++count % BATCH == 0) {
                    insert.executeBatch();
                }
            }
            insert.executeBatch();
        }
    }

    private void update(String statement, String value) {
        database.createNativeMutationQuery(statement).setParameter(1, value).executeUpdate();
    }
}
