package dev.sluice.events;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A tree of tools that jobs use, as literals. Its scripts run in that tree. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Toolchain.Preinstalled.class, name = "preinstalled"),
    @JsonSubTypes.Type(value = Toolchain.Download.class, name = "download"),
    @JsonSubTypes.Type(value = Toolchain.Built.class, name = "built")
})
public sealed interface Toolchain {
    String VERSION_MARK = "{version}";

    String name();

    /** For a download, a prefix of it. May be empty. */
    String version();

    @Nullable
    String verify();

    /** @param path absolute, on the cluster */
    record Preinstalled(
            String name,
            String version,
            String path,
            @Nullable String verify) implements Toolchain {}

    /** @param files names in an index, in order of preference, each with {@link #VERSION_MARK} once */
    record Download(
            String name,
            String version,
            List<Channel> channels,
            List<String> files,
            @Nullable String sha256,
            @Nullable String postInstall,
            @Nullable String verify)
            implements Toolchain {}

    /** @param keep whether its versions outlast a newer one */
    record Channel(String name, URI index, boolean keep) {}

    /**
     * @param recipe a digest of the build's script, variables and container
     * @param keyFiles files or folders of the tested commit that decide the result too
     */
    record Built(
            String name,
            String version,
            List<String> needs,
            String recipe,
            List<String> keyFiles,
            @Nullable String verify)
            implements Toolchain {}

    /** How the names of its variables start: ROCM for ROCM_PATH and ROCM_VERSION. */
    static String variablePrefix(String name) {
        return name.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
