package dev.sluice.github;

import dev.sluice.events.Sha;
import java.util.List;
import java.util.function.Function;

/** The App's check runs in one repository. */
public final class Checks {
    private final Session session;

    Checks(Session session) {
        this.session = session;
    }

    /** After a {@link TryLater}, look for the external id in {@link #on} before creating it again. */
    public CheckRun create(CheckRun.Creation check) {
        return session.write("create the check " + check.name(), (api, target) -> api.createCheck(target, check));
    }

    public CheckRun update(long id, CheckRun.Content content) {
        return session.write("update check " + id, (api, target) -> api.updateCheck(target, id, content));
    }

    /** All that this App has made on a commit, also those that a later one of the same name hides. */
    public List<CheckRun> on(Sha commit) {
        return session.readPages(
                "list checks",
                page -> (api, target) -> api.checks(target, commit.value(), session.appId(), "all", Pages.SIZE, page),
                GitHubApi.CheckRuns::checkRuns);
    }

    /** All that a check has been given so far. */
    public List<CheckRun.Annotation> annotations(long id) {
        return session.readPages(
                "list the annotations of check " + id,
                page -> (api, target) -> api.annotations(target, id, Pages.SIZE, page),
                Function.<List<CheckRun.Annotation>>identity());
    }
}
