package dev.sluice.reporter.pages.runs;

import static java.util.stream.Collectors.toSet;

import dev.sluice.events.RunState;
import dev.sluice.events.Trigger;
import dev.sluice.reporter.history.History;
import dev.sluice.reporter.history.ListedRun;
import dev.sluice.reporter.history.RunFilter;
import dev.sluice.reporter.history.RunQuery;
import dev.sluice.service.Refusal;
import dev.sluice.settings.Settings;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** How a branch of a public repository stands. Runs that an outsider can cause or steer do not count. */
@Singleton
@Transactional
@Path("/badge.svg")
public class BadgeResource {
    private static final Set<Trigger> OF_THE_BRANCH = Set.of(Trigger.PUSH, Trigger.SCHEDULE);
    private static final Set<RunState> FINISHED =
            Stream.of(RunState.values()).filter(RunState::isFinal).collect(toSet());

    private final History history;
    private final Settings settings;

    @CheckedTemplate(basePath = "pages")
    static final class Templates {
        private Templates() {}

        /** Its file ends in .xml, since Qute escapes nothing in an .svg. */
        static native TemplateInstance badge(Badge badge);
    }

    BadgeResource(History history, Settings settings) {
        this.history = history;
        this.settings = settings;
    }

    @GET
    @Produces("image/svg+xml")
    public String badge(
            @RestQuery @Nullable String repository,
            @RestQuery @Nullable String pipeline,
            @RestQuery @Nullable String branch) {
        RunFilter filter = new RunQuery(repository, pipeline, null, branch, null, null, null, null).within(List.of());
        if (filter.repository().isEmpty()
                || filter.pipeline().isEmpty()
                || filter.branch().isEmpty()) {
            throw Refusal.badRequest("A badge needs a repository, a pipeline and a branch.");
        }
        if (!settings.hasPublicPages(filter.repository().get())) {
            throw Refusal.notFound("Only a repository with pages: public has a badge.");
        }
        Optional<RunState> state = history.search(filter.only(FINISHED, OF_THE_BRANCH)).stream()
                .filter(run -> !run.info().outdated())
                .map(ListedRun::state)
                .findFirst();
        return Templates.badge(Badge.of(filter.pipeline().get(), state)).render();
    }
}
