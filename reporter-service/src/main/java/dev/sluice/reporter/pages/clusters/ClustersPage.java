package dev.sluice.reporter.pages.clusters;

import dev.sluice.reporter.access.Viewer;
import dev.sluice.reporter.clusters.ClusterStates;
import dev.sluice.reporter.history.History;
import dev.sluice.settings.Settings;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Clock;
import java.util.List;

@Singleton
@Transactional
@Path("/clusters")
public class ClustersPage {
    private final ClusterStates states;
    private final History history;
    private final Settings settings;
    private final Viewer viewer;
    private final Clock clock;

    @CheckedTemplate(basePath = "pages")
    static final class Templates {
        private Templates() {}

        static native TemplateInstance clusters(List<ClusterCard> clusters);
    }

    ClustersPage(ClusterStates states, History history, Settings settings, Viewer viewer, Clock clock) {
        this.states = states;
        this.history = history;
        this.settings = settings;
        this.viewer = viewer;
        this.clock = clock;
    }

    @GET
    @Produces(MediaType.TEXT_HTML)
    public TemplateInstance clusters() {
        return Templates.clusters(
                ClusterCard.seenBy(viewer.token(), settings, states.all(), history.loads(), clock.instant()));
    }
}
