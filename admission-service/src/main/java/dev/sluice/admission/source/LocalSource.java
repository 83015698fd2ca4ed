package dev.sluice.admission.source;

import dev.sluice.admission.source.PipelineSource.Commit;
import dev.sluice.admission.source.PipelineSource.Listed;
import dev.sluice.events.Repository;
import dev.sluice.events.Sha;
import dev.sluice.events.Trust;
import dev.sluice.pipeline.PipelineFile;
import dev.sluice.service.Refusal;
import dev.sluice.yaml.Yaml;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.errors.RevisionSyntaxException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.treewalk.TreeWalk;

/** A git repository on this machine, given to {@code sluice run}. */
public final class LocalSource implements PipelineSource {
    private static final int MAX_NAME = 100;

    private final URI url;
    private final Path folder;
    private final Git git;

    public LocalSource(String url) {
        try {
            this.url = URI.create(url);
            this.folder = Path.of(this.url);
            this.git = Git.open(folder.toFile());
        } catch (IOException | IllegalArgumentException e) {
            throw Refusal.notFound("There is no git repository at " + url + ".");
        }
    }

    @Override
    public Repository repository() {
        String name = String.valueOf(folder.getFileName())
                .replaceFirst("(?<=.)\\.git$", "")
                .replaceAll("[^\\w.-]|^\\.", "_");
        return new Repository("local/" + name.substring(0, Math.min(name.length(), MAX_NAME)), null);
    }

    @Override
    public URI gitUrl() {
        return url;
    }

    @Override
    public Commit resolve(Optional<String> ref, Optional<Sha> sha) {
        String name = sha.map(Sha::value).or(() -> ref).orElse("HEAD");
        ObjectId commit =
                find(name + "^{commit}").orElseThrow(() -> Refusal.notFound(folder + " has no commit '" + name + "'."));
        return new Commit(new Sha(commit.name()), ref, Trust.BRANCH);
    }

    @Override
    public boolean owns(Sha commit, Optional<String> likeliest) {
        return true;
    }

    @Override
    public Optional<Sha> defaultTip() {
        return Optional.empty();
    }

    @Override
    public List<Listed> list(Sha commit) {
        List<Listed> files = new ArrayList<>();
        try (TreeWalk walk = new TreeWalk(git.getRepository())) {
            walk.addTree(find(commit + "^{tree}").orElseThrow());
            while (walk.next()) {
                if (walk.getDepth() == 0) {
                    if (walk.isSubtree() && walk.getNameString().equals(PipelineFile.FOLDER)) {
                        walk.enterSubtree();
                    }
                } else if ((walk.getRawMode(0) & FileMode.TYPE_MASK) == FileMode.TYPE_FILE) {
                    ObjectId blob = walk.getObjectId(0);
                    long size = walk.getObjectReader().getObjectSize(blob, Constants.OBJ_BLOB);
                    files.add(new Listed(walk.getPathString(), blob.name(), size));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }

    @Override
    public Optional<byte[]> read(String path, Sha commit) {
        Optional<ObjectId> found = find(commit + ":" + path);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        try {
            ObjectLoader file = git.getRepository().open(found.get());
            if (file.getSize() > Yaml.MAX_BYTES) {
                throw Refusal.unprocessable(path + ": " + Yaml.TOO_LARGE);
            }
            return file.getType() == Constants.OBJ_BLOB ? Optional.of(file.getBytes()) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Optional<ObjectId> find(String revision) {
        try {
            return Optional.ofNullable(git.getRepository().resolve(revision));
        } catch (IOException | RevisionSyntaxException e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        git.close();
    }
}
