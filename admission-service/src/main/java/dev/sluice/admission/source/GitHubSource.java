package dev.sluice.admission.source;

import dev.sluice.admission.source.PipelineSource.Commit;
import dev.sluice.admission.source.PipelineSource.Listed;
import dev.sluice.events.Repository;
import dev.sluice.events.Sha;
import dev.sluice.events.Trust;
import dev.sluice.github.FolderEntry;
import dev.sluice.github.GitHubApp;
import dev.sluice.github.GitHubFailure;
import dev.sluice.github.RepositoryReader;
import dev.sluice.pipeline.PipelineFile;
import dev.sluice.service.Refusal;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Yaml;
import jakarta.ws.rs.core.Response.Status;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A repository on GitHub, for the time of one request: it reads the default branch once. */
public final class GitHubSource implements PipelineSource {
    /** Each costs a call. A commit that is not found in so many is taken for a fork's, which is the safe mistake. */
    private static final int MAX_COMPARED = 50;

    private final Repository repository;
    private final URI gitUrl;
    private final RepositoryReader reader;
    private final Map<String, Sha> tips = new HashMap<>();
    private @Nullable String defaultBranch;

    /** @param defaultBranch if a webhook has named it */
    public GitHubSource(GitHubApp github, Repository repository, Optional<String> defaultBranch) {
        this.repository = repository;
        this.gitUrl = github.gitUrl(repository);
        this.reader = github.reader(repository);
        this.defaultBranch = defaultBranch.orElse(null);
    }

    public RepositoryReader reader() {
        return reader;
    }

    public String defaultBranch() {
        if (defaultBranch == null) {
            defaultBranch = reader.info().defaultBranch();
        }
        return defaultBranch;
    }

    @Override
    public Repository repository() {
        return repository;
    }

    @Override
    public URI gitUrl() {
        return gitUrl;
    }

    @Override
    public Optional<Sha> defaultTip() {
        return Optional.of(tipOf("refs/heads/" + defaultBranch()));
    }

    @Override
    public List<Listed> list(Sha commit) {
        return reader.list(PipelineFile.FOLDER, commit).stream()
                .filter(FolderEntry::isFile)
                .map(entry -> new Listed(entry.path(), entry.sha(), entry.size()))
                .toList();
    }

    @Override
    public Optional<byte[]> read(String path, Sha commit) {
        try {
            return Optional.of(reader.read(path, commit));
        } catch (GitHubFailure.NotFound e) {
            return Optional.empty();
        } catch (GitHubFailure.Refused e) {
            if (e.status() == Status.REQUEST_ENTITY_TOO_LARGE.getStatusCode()) {
                throw Refusal.unprocessable(path + ": " + Yaml.TOO_LARGE);
            }
            throw e;
        }
    }

    @Override
    public Commit resolve(Optional<String> ref, Optional<Sha> sha) {
        Sha tip = ref.map(this::tipOf).or(this::defaultTip).orElseThrow();
        Sha commit = sha.orElse(tip);
        if (reader.reaches(tip, commit)) {
            boolean onDefault = ref.isEmpty() || Optional.of(tip).equals(defaultTip());
            return new Commit(
                    commit,
                    Optional.of(ref.orElseGet(this::defaultBranch).replaceFirst("^refs/(heads|tags)/", "")),
                    onDefault ? Trust.DEFAULT_BRANCH : Trust.BRANCH);
        }
        if (reader.changedBetween(tip, commit).isEmpty()) {
            throw Refusal.notFound(repository.name() + " has no commit " + commit + ". Is it pushed?");
        }
        // GitHub serves a fork's commits from the base repository too.
        return new Commit(commit, Optional.empty(), owns(commit, Optional.empty()) ? Trust.BRANCH : Trust.FORK);
    }

    @Override
    public boolean owns(Sha commit, Optional<String> likeliest) {
        if (likeliest
                .flatMap(reader::resolve)
                .filter(tip -> reader.reaches(tip, commit))
                .isPresent()) {
            return true;
        }
        List<Sha> all = Stream.concat(
                        defaultTip().stream(), reader.branchesAndTags().stream().map(ref -> ref.commit()))
                .distinct()
                .toList();
        return all.contains(commit) || all.stream().limit(MAX_COMPARED).anyMatch(tip -> reader.reaches(tip, commit));
    }

    /** The same for all that this request does. */
    public Sha tipOf(String ref) {
        return tips.computeIfAbsent(ref, this::readTip);
    }

    /** Asks GitHub again. Empty if the ref is gone. */
    public Optional<Sha> freshTipOf(String ref) {
        Optional<Sha> tip = reader.resolve(ref);
        tip.ifPresent(sha -> tips.putIfAbsent(ref, sha));
        return tip;
    }

    private Sha readTip(String ref) {
        return reader.resolve(ref)
                .orElseThrow(() ->
                        Refusal.notFound(repository.name() + " has no branch or tag " + Scalars.quote(ref) + "."));
    }
}
