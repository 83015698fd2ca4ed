package dev.sluice.provisioner.toolchain;

import dev.sluice.events.Repository;
import dev.sluice.events.Toolchain;
import dev.sluice.provisioner.download.Allowed;
import dev.sluice.provisioner.download.Downloads;
import dev.sluice.provisioner.download.Release;
import dev.sluice.settings.Settings;
import jakarta.inject.Singleton;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** What a wanted version stands for. An index's answer is remembered briefly, so that a busy hour reads it seldom. */
@Singleton
final class Releases {
    private final Downloads downloads;
    private final Settings settings;
    private final Clock clock;
    private final Duration memory;
    private final Map<Question, Answer> answers = new ConcurrentHashMap<>();

    private record Question(Repository repository, Toolchain.Download toolchain) {}

    private record Answer(Release release, Instant until) {}

    Releases(
            Downloads downloads,
            Settings settings,
            Clock clock,
            @ConfigProperty(name = "sluice.provisioner.index-memory") Duration memory) {
        this.downloads = downloads;
        this.settings = settings;
        this.clock = clock;
        this.memory = memory;
    }

    /** The answer, if it takes no index: the very version is cached, or it was asked a moment ago. */
    Optional<Release> known(Repository repository, Toolchain.Download toolchain, List<Entry> cached) {
        Allowed allowed = Allowed.of(settings, repository);
        return cached.stream()
                .filter(entry -> entry.state() == Entry.State.READY)
                .flatMap(entry -> Stream.ofNullable(entry.making().release())
                        .filter(release -> release.version().equals(toolchain.version())
                                && allowed.permits(release.uri())
                                && rank(toolchain, release).isPresent()
                                && Making.of(repository, toolchain, release)
                                        .key()
                                        .equals(entry.key())))
                .min(Comparator.comparing(release -> rank(toolchain, release).orElseThrow()))
                .or(() -> Optional.ofNullable(answers.get(new Question(repository, toolchain)))
                        .filter(answer -> clock.instant().isBefore(answer.until()))
                        .map(Answer::release));
    }

    /** The place of its channel and file in the toolchain's order of preference. */
    private static Optional<Integer> rank(Toolchain.Download toolchain, Release release) {
        int files = toolchain.files().size();
        return IntStream.range(0, toolchain.channels().size() * files)
                .filter(place -> toolchain.channels().get(place / files).name().equals(release.channel())
                        && toolchain
                                .files()
                                .get(place % files)
                                .replace(Toolchain.VERSION_MARK, release.version())
                                .equals(release.fileName()))
                .boxed()
                .findFirst();
    }

    Release resolve(Repository repository, Toolchain.Download toolchain) {
        Release release = downloads.resolve(toolchain, Allowed.of(settings, repository));
        Instant now = clock.instant();
        answers.values().removeIf(answer -> !now.isBefore(answer.until()));
        answers.put(new Question(repository, toolchain), new Answer(release, now.plus(memory)));
        return release;
    }

    InputStream open(Repository repository, Release release) {
        return downloads.open(release, Allowed.of(settings, repository));
    }
}
