package dev.sluice.reporter.pages.run;

import dev.sluice.api.ArtifactList;
import dev.sluice.api.AttemptDetail;
import dev.sluice.api.RunView;
import dev.sluice.api.TestCase;
import dev.sluice.api.TestList;
import dev.sluice.api.Waiting;
import dev.sluice.reporter.logs.Excerpt;
import dev.sluice.reporter.pages.Formats;
import dev.sluice.reporter.pages.Label;
import io.quarkus.qute.RawString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cell with what is known of it.
 *
 * @param attempts newest first
 * @param tests some of its newest attempt's failed tests
 * @param moreTests how many more failed
 */
public record CellCard(
        ShownCell cell,
        List<Tried> attempts,
        List<TestCase> tests,
        int moreTests,
        @Nullable Excerpt excerpt) {
    /**
     * @param summary absent also where it is too long for this page
     * @param files some of its artifacts
     */
    public record Tried(
            RunView.Attempt view,
            AttemptDetail detail,
            Phases phases,
            TestList.@Nullable Counts tests,
            ArtifactList.@Nullable Bundle artifacts,
            List<Download> files,
            @Nullable RawString summary) {
        public Label label() {
            return Label.of(view.state());
        }

        public @Nullable String waiting() {
            RunView.Pending pending = view.pending();
            return pending == null ? null : Waiting.inWords(pending);
        }

        public List<String> toolchains() {
            return view.toolchains().entrySet().stream()
                    .map(entry -> entry.getKey() + " " + entry.getValue())
                    .sorted()
                    .toList();
        }

        public String logPath() {
            return "/runs/" + view.id().run() + "/logs/" + view.id();
        }

        public String artifactsPath() {
            return "/runs/" + view.id().run() + "/artifacts/" + view.id();
        }
    }

    public record Download(ArtifactList.File file) {
        public String encodedPath() {
            return Formats.inUrl(file.path()).replace("%2F", "/");
        }
    }

    public @Nullable Tried newest() {
        return attempts.isEmpty() ? null : attempts.get(0);
    }
}
