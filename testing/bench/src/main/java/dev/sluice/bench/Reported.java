package dev.sluice.bench;

import dev.sluice.api.RunList;
import dev.sluice.api.RunView;
import dev.sluice.events.Json;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;

/** The installation that the parts of {@link Reports} share. */
record Reported(Rig rig, RunningSluice sluice, Stamps stamps, String limitedToken) {
    HostedRepository repository(String name, String jobs) {
        return rig.github.createRepository(
                name, Map.of(".sluice/ci.yml", "on: {manual: , pull_request: }\njobs:\n" + jobs.indent(2)));
    }

    /** Returns once the reporter knows of the run. */
    RunId start(HostedRepository repository) throws IOException, InterruptedException {
        RunId run = Rig.run(sluice, repository, "ci");
        Await.until(
                "the run is listed",
                () -> read("/api/v1/runs?repository=" + repository.name(), RunList.class).runs().stream()
                        .anyMatch(entry -> entry.id().equals(run)));
        return run;
    }

    RunView view(RunId run) {
        return read("/api/v1/runs/" + run, RunView.class);
    }

    void awaitCollected(RunId run, RunState expected) {
        RunView view = Await.until(
                "the run has ended and is collected",
                () -> view(run),
                seen -> seen.state().isFinal()
                        && seen.cells().stream()
                                .flatMap(cell -> cell.attempts().stream())
                                .allMatch(RunView.Attempt::collected));
        if (view.state() != expected) {
            throw new IllegalStateException("the run was to be " + expected.word() + ": " + view);
        }
    }

    <T> T read(String path, Class<T> type) {
        try (InputStream body = Rig.get(sluice, path)) {
            return Json.read(body.readAllBytes(), type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    Visitor admin() throws IOException, InterruptedException {
        return new Visitor(sluice.url(), sluice.localToken());
    }
}
