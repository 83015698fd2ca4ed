package dev.sluice.admission.source;

import dev.sluice.events.Repository;
import dev.sluice.events.Sha;
import dev.sluice.github.FolderEntry;
import dev.sluice.github.GitHubApp;
import dev.sluice.github.RepositoryReader;
import dev.sluice.pipeline.PipelineFile;
import dev.sluice.service.Refusal;
import java.net.URI;
import java.util.List;
import java.util.Optional;

public record GitHubSource(Repository repository, URI gitUrl, RepositoryReader reader) implements PipelineSource {
    public static GitHubSource of(GitHubApp github, Repository repository) {
        return new GitHubSource(repository, github.gitUrl(repository), github.reader(repository));
    }

    @Override
    public List<PipelineSource.File> files(Sha commit) {
        return reader.list(PipelineFile.FOLDER, commit).stream()
                .filter(FolderEntry::isFile)
                .map(entry -> new PipelineSource.File(
                        entry.path(), entry.sha(), entry.size(), () -> reader.read(entry.path(), commit)))
                .toList();
    }

    @Override
    public PipelineSource.Commit resolve(Optional<String> ref, Optional<Sha> sha) {
        String name = ref.orElseGet(() -> reader.info().defaultBranch());
        Sha tip = reader.resolve(name)
                .orElseThrow(() -> Refusal.notFound(repository.name() + " has no branch or tag '" + name + "'."));
        // GitHub serves a fork's commits from the base repository too.
        if (sha.isPresent() && !reader.reaches(tip, sha.get())) {
            throw Refusal.forbidden("Commit " + sha.get() + " is not on " + name + ". Push it to a branch of "
                    + repository.name() + ", and give that branch as ref.");
        }
        return new PipelineSource.Commit(sha.orElse(tip), Optional.of(name.replaceFirst("^refs/(heads|tags)/", "")));
    }
}
