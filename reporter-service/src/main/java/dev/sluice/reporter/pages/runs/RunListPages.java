package dev.sluice.reporter.pages.runs;

import dev.sluice.reporter.access.Viewer;
import dev.sluice.reporter.history.History;
import dev.sluice.reporter.history.RunFilter;
import dev.sluice.reporter.history.RunQuery;
import dev.sluice.service.Refusal;
import dev.sluice.settings.RepositoryPattern;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Clock;
import java.util.List;

/** Runs as a list, and one pipeline's as a plot. Both take the same filters. */
@Singleton
@Transactional
@Path("/")
@Produces(MediaType.TEXT_HTML)
public class RunListPages {
    private final History history;
    private final Viewer viewer;
    private final Clock clock;

    @CheckedTemplate(basePath = "pages")
    static final class Templates {
        private Templates() {}

        static native TemplateInstance runs(Listing list);

        static native TemplateInstance history(Listing list, Plot plot);
    }

    RunListPages(History history, Viewer viewer, Clock clock) {
        this.history = history;
        this.viewer = viewer;
        this.clock = clock;
    }

    @GET
    public TemplateInstance runs(@BeanParam RunQuery query) {
        return Templates.runs(Listing.of(query, history.search(filter(query)), clock.instant()));
    }

    @GET
    @Path("history")
    public TemplateInstance history(@BeanParam RunQuery query) {
        RunFilter filter = filter(query);
        if (filter.repository().isEmpty() || filter.pipeline().isEmpty()) {
            throw Refusal.badRequest("A history needs a repository and a pipeline.");
        }
        Listing list = Listing.of(query, history.search(filter), clock.instant());
        return Templates.history(list, Plot.of(list.rows()));
    }

    /** Anyone may list a public repository by its name. */
    private RunFilter filter(RunQuery query) {
        return query.within(query.repositoryName()
                .filter(viewer::sees)
                .map(name -> List.of(new RepositoryPattern(name)))
                .orElseGet(() -> viewer.token().repositories()));
    }
}
