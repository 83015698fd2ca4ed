package dev.sluice.provisioner.toolchain;

import dev.sluice.kit.download.DownloadSite;
import dev.sluice.kit.slurm.LabCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A download site, API tokens, and the cluster "bare": it has a small cache, no xz or zstd, and a disk that can fill. */
public final class ToolchainLab implements AutoCloseable {
    static final String READER = "a-token-that-reads-only-acme-listed-and-nothing-else";

    final DownloadSite site = new DownloadSite();
    final LabCluster alpha;
    private final Path folder;

    public ToolchainLab(LabCluster alpha, Path folder) {
        this.alpha = alpha;
        this.folder = folder;
    }

    /** While this file exists, what tar unpacks on "bare" goes to /dev/full. */
    Path fullDisk() {
        return alpha.home().resolve("bare-bin/full");
    }

    public String clusterYaml() {
        alpha.asUser("""
                set -e; mkdir -p %1$s; cd %1$s
                printf '#!/bin/sh\\nexit 127\\n' | tee xz >zstd
                printf '%%s\\n' '#!/bin/sh' '[ ! -e %1$s/full ] || exec /bin/tar "$@" --to-stdout >/dev/full' 'exec /bin/tar "$@"' >tar
                chmod +x xz zstd tar
                """.formatted(fullDisk().getParent()));
        return alpha.yaml("bare", "slurm")
                        .replace(
                                "root: " + alpha.root(), "root: " + alpha.home().resolve("bare-root"))
                + "    cache-size: 5M\n    env: {PATH: '" + fullDisk().getParent() + ":/usr/bin:/bin'}\n";
    }

    /** It goes on from the list of repositories. */
    public String repositoryAndTokenYaml() throws IOException {
        return "  tools/*: {clusters: [alpha, beta, bare], download-from: ['" + site.url("/") + "']}\n"
                + "api-tokens:\n  reader: {role: read, repositories: [tools/listed], token-file: "
                + Files.writeString(folder.resolve("reader.token"), READER) + "}\n";
    }

    @Override
    public void close() {
        site.close();
    }
}
