package dev.sluice.reporter.pages.run;

import dev.sluice.api.TestList;
import dev.sluice.reporter.access.Viewer;
import dev.sluice.reporter.artifacts.Artifacts;
import dev.sluice.reporter.history.History;
import dev.sluice.reporter.logs.Excerpts;
import dev.sluice.reporter.tests.Tests;
import dev.sluice.service.Refusal;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Clock;
import org.hibernate.Session;
import org.jboss.resteasy.reactive.RestPath;

/** One run, one of its cells, and its tests. */
@Singleton
@Transactional
@Path("/runs/{run}")
@Produces(MediaType.TEXT_HTML)
public class RunPages {
    private static final int MAX_TESTS = 200;
    private static final int MAX_TESTS_ON_CARDS = 50;

    private final Viewer viewer;
    private final History history;
    private final Tests tests;
    private final Artifacts artifacts;
    private final Excerpts excerpts;
    private final Session database;
    private final Clock clock;

    @CheckedTemplate(basePath = "pages")
    static final class Templates {
        private Templates() {}

        static native TemplateInstance run(Overview run, RunPage page);

        static native TemplateInstance cell(Overview run, CellCard card);

        static native TemplateInstance tests(Overview run, TestsPage tests);
    }

    RunPages(
            Viewer viewer,
            History history,
            Tests tests,
            Artifacts artifacts,
            Excerpts excerpts,
            Session database,
            Clock clock) {
        this.database = database;
        this.viewer = viewer;
        this.history = history;
        this.tests = tests;
        this.artifacts = artifacts;
        this.excerpts = excerpts;
        this.clock = clock;
    }

    @GET
    public TemplateInstance run(@RestPath String run) {
        Overview found = find(run);
        TestList results = tests.of(found.info().id(), MAX_TESTS_ON_CARDS);
        return Templates.run(found, RunPage.of(found, results, cards(found, results)));
    }

    @GET
    @Path("cells/{number}")
    public TemplateInstance cell(@RestPath String run, @RestPath String number) {
        Overview found = find(run);
        ShownCell cell = found.cells().stream()
                .filter(each -> Integer.toString(each.number()).equals(number))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("This run has no such cell."));
        return Templates.cell(
                found, cards(found, tests.of(found.info().id(), MAX_TESTS)).whole(cell));
    }

    @GET
    @Path("tests")
    public TemplateInstance tests(@RestPath String run) {
        Overview found = find(run);
        return Templates.tests(found, TestsPage.of(found, tests.of(found.info().id(), MAX_TESTS)));
    }

    private Overview find(String run) {
        // Spares a copy and a comparison of each row of a large matrix.
        database.setDefaultReadOnly(true);
        return history.find(viewer.require(run).id())
                .map(found -> Overview.of(found, clock.instant()))
                .orElseThrow(() -> Refusal.notFound("This run has just been removed."));
    }

    private CellCards cards(Overview run, TestList results) {
        return new CellCards(history, excerpts, artifacts, run, results);
    }
}
