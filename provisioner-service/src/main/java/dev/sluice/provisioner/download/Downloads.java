package dev.sluice.provisioner.download;

import dev.sluice.events.Toolchain;
import dev.sluice.provisioner.Obstacle;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds a toolchain's archive and opens it. Each failure is an {@link Obstacle} that names its cause and place. */
@Singleton
public final class Downloads {
    private static final int SHOWN_VERSIONS = 8;

    private final Http http;
    private final Indexes indexes;

    @Inject
    Downloads() {
        this(Duration.ofSeconds(60), Duration.ofMinutes(2));
    }

    Downloads(Duration stall, Duration indexTime) {
        http = new Http(stall);
        indexes = new Indexes(http, indexTime);
    }

    /** The first channel and then the first file with any match win, and there the greatest version. */
    public Release resolve(Toolchain.Download toolchain, Allowed allowed) {
        String asked = toolchain.version();
        List<String> found = new ArrayList<>();
        for (Toolchain.Channel channel : toolchain.channels()) {
            List<Page.File> files = indexes.read(
                    channel.index(),
                    name -> toolchain.files().stream()
                            .anyMatch(
                                    pattern -> Versions.in(name, pattern, asked).isPresent()),
                    allowed,
                    "Cannot read the index of channel " + channel.name() + " of toolchain " + toolchain.name() + ": ");
            for (String pattern : toolchain.files()) {
                NavigableMap<String, Page.File> versions = new TreeMap<>(Versions.ORDER.reversed());
                files.forEach(file -> Versions.in(file.name(), pattern, asked)
                        .ifPresent(version -> versions.putIfAbsent(version, file)));
                for (Map.Entry<String, Page.File> entry : versions.entrySet()) {
                    if (Versions.matches(asked, entry.getKey())) {
                        Page.File file = entry.getValue();
                        allowed.check(
                                file.uri(),
                                "Channel " + channel.name() + " of toolchain " + toolchain.name() + " links to");
                        return new Release(entry.getKey(), channel.name(), file.uri(), file.name());
                    }
                }
                found.add(channel.name() + " has " + listed(versions.keySet()) + " of " + pattern);
            }
        }
        throw new Obstacle(
                Obstacle.Outlook.LASTING,
                "Toolchain " + toolchain.name() + " has no version" + (asked.isEmpty() ? "" : " that matches " + asked)
                        + ": " + String.join("; ", found) + ".");
    }

    /** The caller closes it. */
    public Body open(Release release, Allowed allowed) {
        return http.get(release.uri(), allowed, "Cannot download " + release.fileName() + ": ");
    }

    private static String listed(Set<String> versions) {
        if (versions.isEmpty()) {
            return "none";
        }
        int older = versions.size() - SHOWN_VERSIONS;
        return versions.stream().limit(SHOWN_VERSIONS).collect(Collectors.joining(", "))
                + (older > 0 ? " and " + older + " older" : "");
    }
}
