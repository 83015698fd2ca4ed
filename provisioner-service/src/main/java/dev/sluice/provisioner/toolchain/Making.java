package dev.sluice.provisioner.toolchain;

import dev.sluice.events.Json;
import dev.sluice.events.Repository;
import dev.sluice.events.Toolchain;
import dev.sluice.provisioner.download.Archive;
import dev.sluice.provisioner.download.Release;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a tree is made.
 *
 * @param release set for a download
 * @param keyFiles for a build, git's id of each key file
 * @param needs for a build, the trees that it is built against
 */
record Making(
        Repository repository,
        Toolchain toolchain,
        @Nullable Release release,
        List<String> keyFiles,
        List<Tree> needs) {

    static Making of(Repository repository, Toolchain.Download toolchain, Release release) {
        return new Making(repository, toolchain, release, List.of(), List.of());
    }

    String version() {
        return release == null ? toolchain.version() : release.version();
    }

    /** Such as "rocm 7.14.0". */
    String title() {
        return (toolchain.name() + " " + version()).strip();
    }

    Optional<Toolchain.Channel> channel() {
        return toolchain instanceof Toolchain.Download download && release != null
                ? download.channels().stream()
                        .filter(channel -> channel.name().equals(release.channel()))
                        .findFirst()
                : Optional.empty();
    }

    /** What is needed counts by its path, which a build may write into its own tree. */
    String key() {
        List<?> source = List.of();
        if (toolchain instanceof Toolchain.Download download && release != null) {
            source = Arrays.asList(
                    release.channel(),
                    channel().map(Toolchain.Channel::index).orElse(null),
                    release.fileName(),
                    download.sha256(),
                    download.postInstall());
        } else if (toolchain instanceof Toolchain.Built built) {
            source = List.of(built.recipe(), built.keyFiles(), keyFiles, needs);
        }
        byte[] all = Json.write(Arrays.asList(
                repository.key(),
                repository.installation() == null,
                toolchain.name(),
                version(),
                toolchain.verify(),
                source));
        return HexFormat.of().formatHex(Archive.sha256().digest(all));
    }
}
