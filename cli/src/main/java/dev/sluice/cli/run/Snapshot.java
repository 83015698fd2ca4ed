package dev.sluice.cli.run;

import dev.sluice.cli.Failure;
import dev.sluice.cli.stack.StackFolder;
import dev.sluice.events.Sha;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** Commits a folder's files to a repository of Sluice's own, so that the folder itself is only read. */
final class Snapshot {
    private static final String AUTHOR = "Sluice";
    private static final String ADDRESS = "sluice@localhost";
    // A fixed time gives the same files the same commit, which the cluster may hold already.
    private static final String TIME = "2000-01-01T00:00:00Z";

    private Snapshot() {}

    /** Leaves out what git would ignore. For a checkout that is judged as the checkout judges it. */
    static Source take(Path folder, boolean isCheckout, StackFolder data) throws IOException, InterruptedException {
        Path home = data.part("snapshots")
                .resolve(UUID.nameUUIDFromBytes(folder.toString().getBytes(StandardCharsets.UTF_8))
                        .toString());
        Path repository = Files.createDirectories(home.resolve(Objects.toString(folder.getFileName(), "root")));
        new Git(repository).text("init", "--quiet", "--bare", "--template=");
        Path index = home.resolve("index." + ProcessHandle.current().pid());
        Git git = new Git(
                folder,
                Map.of(
                        "GIT_DIR", repository.toString(),
                        "GIT_WORK_TREE", folder.toString(),
                        "GIT_INDEX_FILE", index.toString(),
                        "GIT_AUTHOR_NAME", AUTHOR,
                        "GIT_AUTHOR_EMAIL", ADDRESS,
                        "GIT_AUTHOR_DATE", TIME,
                        "GIT_COMMITTER_NAME", AUTHOR,
                        "GIT_COMMITTER_EMAIL", ADDRESS,
                        "GIT_COMMITTER_DATE", TIME));
        try {
            ByteArrayOutputStream excluded = new ByteArrayOutputStream();
            if (isCheckout) {
                Git checkout = new Git(folder);
                git.bytes(
                        checkout.bytes(new byte[0], "ls-files", "--stage", "-z"), "update-index", "-z", "--index-info");
                Path ownExcludes = folder.resolve(checkout.text("rev-parse", "--git-path", "info/exclude"));
                if (Files.exists(ownExcludes)) {
                    Files.copy(ownExcludes, excluded);
                }
            }
            excluded.writeBytes(dataPattern(folder, data.path().toRealPath()).getBytes(StandardCharsets.UTF_8));
            Files.write(Files.createDirectories(repository.resolve("info")).resolve("exclude"), excluded.toByteArray());
            git.text("add", "--all");
            Sha sha = new Sha(git.text("commit-tree", "--no-gpg-sign", "-m", "Snapshot", git.text("write-tree")));
            String branch = "refs/heads/snapshot-" + sha.abbreviated();
            git.text("update-ref", branch, sha.value());
            git.text("symbolic-ref", "HEAD", branch);
            return new Source(repository, sha);
        } finally {
            Files.deleteIfExists(index);
        }
    }

    /** The data folder holds passwords, and may lie inside the folder. */
    private static String dataPattern(Path folder, Path data) {
        if (data.equals(folder)) {
            throw Failure.usage(folder + " cannot be both the code to run and the data folder");
        }
        return data.startsWith(folder)
                ? "\n/" + folder.relativize(data).toString().replaceAll("[\\\\*?\\[]", "\\\\$0") + "/\n"
                : "";
    }
}
