package dev.sluice.bench;

import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Gives each database the rows of 100,000 finished runs, as copies of one row of each table that a new run reads. */
final class OldRuns {
    private static final int RUNS = 100_000;

    /** @param changes arguments of jsonb_build_object, which make copy number n differ */
    private record Copy(String service, String table, String original, String changes) {}

    private OldRuns() {}

    static void store(RunningSluice sluice, String repository) throws IOException {
        String run = "'yy0' || lpad(n::text, 9, '0')";
        String attempt = run + " || '-0-1'";
        String sha = "'sha', md5(n::text) || '00000000'";
        String own = "repository = '" + repository + "'";
        List<Copy> copies = new ArrayList<>(List.of(
                new Copy(
                        "admission",
                        "runs",
                        own + " and stage = 'SETTLED'",
                        "'id', " + run + ", 'ordinal', -n, " + sha),
                new Copy("admission", "deliveries", "ticket is null", "'id', " + run),
                new Copy("provisioner", "workspace", "stage = 'REMOVED'", "'attempt', " + attempt + ", 'run', " + run),
                new Copy(
                        "scheduler",
                        "attempt",
                        "phase = 'CLOSED' and cluster = 'alpha'",
                        "'id', " + attempt + ", 'job_name', " + attempt),
                new Copy("reporter", "run", own, "'id', " + run + ", " + sha),
                new Copy("reporter", "cell", "state = 'PASSED'", "'run', " + run),
                new Copy("reporter", "attempt", "true", "'id', " + attempt + ", 'run', " + run),
                new Copy("reporter", "report", "reported = changes and next_at is null", "'run', " + run)));
        RunningSluice.SERVICES.forEach(service -> copies.add(new Copy(service, "inbox", "true", "'id', " + run)));
        for (Copy copy : copies) {
            try (Connection connection = sluice.database(copy.service).connect();
                    Statement sql = connection.createStatement()) {
                int rows = sql.executeUpdate("""
                        insert into %1$s overriding system value
                        select copy.* from (select * from %1$s where %2$s limit 1) original, generate_series(1, %4$d) n,
                            jsonb_populate_record(original::%1$s, jsonb_build_object(%3$s)) copy
                        """.formatted(copy.table, copy.original, copy.changes, RUNS));
                if (rows != RUNS) {
                    throw new IllegalStateException("there is no row for " + copy);
                }
                // What autovacuum would have done while so many runs came in.
                sql.execute("vacuum analyze " + copy.table);
            } catch (SQLException e) {
                throw new IOException(copy.toString(), e);
            }
        }
    }
}
