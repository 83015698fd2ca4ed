package dev.sluice.provisioner.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;

/** Repositories on this machine. They are read where they lie, and need no mirror. */
final class LocalCheckouts {
    private final Map<Path, TagFinder> tagFinders = new ConcurrentHashMap<>();

    Origin open(Path folder, String name, Want want) {
        FileRepositoryBuilder builder = new FileRepositoryBuilder().setMustExist(true);
        if (Files.exists(folder.resolve(Constants.DOT_GIT))) {
            builder.setWorkTree(folder.toFile());
        } else {
            builder.setGitDir(folder.toFile());
        }
        try (Repository git = builder.build()) {
            List<String> shallow = git.getObjectDatabase().getShallowCommits().stream()
                    .map(ObjectId::name)
                    .sorted()
                    .toList();
            // A history that is cut short must not pass for the whole, so each cut has a cache of its own.
            String kind = shallow.isEmpty() ? "file" : "shallow-" + digest(String.join("", shallow));
            List<Ref> peeled = new ArrayList<>();
            for (Ref tag : git.getRefDatabase().getRefsByPrefix(Constants.R_TAGS)) {
                peeled.add(git.getRefDatabase().peel(tag));
            }
            Tags tags =
                    tagFinders.computeIfAbsent(folder, key -> new TagFinder()).find(git, peeled, want.tested());
            git.incrementOpen();
            return new Origin(git, name, Sources.cacheName(kind, name), shallow, tags);
        } catch (IOException e) {
            throw new Obstacle(Outlook.LASTING, "Cannot read the git repository " + folder + ": " + e.getMessage());
        }
    }

    /** From the user's own copy of it. */
    Origin open(Origin parent, Submodule submodule, Want want) {
        if (parent.git().isBare()) {
            throw new Obstacle(
                    Outlook.LASTING, "A snapshot of files has no submodules. Commit, and run without --dirty.");
        }
        Path folder = parent.git().getWorkTree().toPath().resolve(submodule.path());
        if (!Files.exists(folder.resolve(Constants.DOT_GIT))) {
            throw new Obstacle(Outlook.LASTING, "It is not checked out. Run git submodule update --init --recursive.");
        }
        return open(folder, "submodule/" + digest(folder.toString()), want);
    }

    private static UUID digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    }
}
