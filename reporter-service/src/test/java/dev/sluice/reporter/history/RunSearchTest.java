package dev.sluice.reporter.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.reporter.ReporterFixture;
import dev.sluice.settings.RepositoryPattern;
import io.quarkus.test.TestTransaction;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RunSearchTest extends ReporterFixture {
    private static final Pattern PASSED_OVER = Pattern.compile("Rows Removed by Filter: (\\d+)");

    @Inject
    Session session;

    @Test
    @TestTransaction
    void noFilterMakesTheDatabaseReadThroughTheRuns() {
        session.createNativeMutationQuery("""
                insert into run (id, repository, sha, pr, pipeline, branch, trigger, created_at, info, version, state, faults)
                select lpad(cast(n as text), 12, '0'), 'many/r' || n % 4, md5(cast(n as text)), n % 500, 'ci', 'main', 'PUSH',
                    now() - n * interval '1 second', repeat('x', 400), 1, 'PASSED', '[]'
                from generate_series(1, 10000) n
                """).executeUpdate();
        session.createNativeMutationQuery("analyze run").executeUpdate();
        List<RunFilter> filters = new ArrayList<>();
        for (String given : List.of(
                "repository=many/r1",
                "repository=no/such",
                "pipeline=ci",
                "pipeline=rare",
                "state=passed",
                "state=skipped",
                "branch=main",
                "branch=rare",
                "trigger=push",
                "trigger=merge_group",
                "sha=abcdef0",
                "pr=7",
                "pr=9999",
                "before=000000009000")) {
            filters.add(query(given).within(List.of()));
        }
        for (String visible : List.of("many/*", "few/*", "few/* no/such")) {
            filters.add(query("=")
                    .within(Stream.of(visible.split(" "))
                            .map(RepositoryPattern::new)
                            .toList()));
        }

        for (RunFilter filter : filters) {
            String plan = String.join(
                    "\n",
                    new RunSearch(filter)
                            .query(session, "explain analyze ", String.class)
                            .list());
            assertThat(plan).as("%s", filter).doesNotContain("Seq Scan");
            assertThat(PASSED_OVER
                            .matcher(plan)
                            .results()
                            .mapToInt(count -> Integer.parseInt(count.group(1)))
                            .sum())
                    .as(plan)
                    .isLessThan(2_000);
        }
    }

    private static RunQuery query(String parameter) {
        String[] parts = parameter.split("=", 2);
        Map<String, String> given = Map.of(parts[0], parts[1]);
        return new RunQuery(
                given.get("repository"),
                given.get("pipeline"),
                given.get("state"),
                given.get("branch"),
                given.get("trigger"),
                given.get("sha"),
                given.get("pr"),
                given.get("before"));
    }
}
