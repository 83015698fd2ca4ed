package dev.sluice.reporter.pages.clusters;

import dev.sluice.events.ClusterEvent.CachedTree;
import dev.sluice.reporter.clusters.ClusterState;
import dev.sluice.reporter.history.ClusterLoad;
import dev.sluice.reporter.pages.Label;
import dev.sluice.settings.ApiToken;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.RepositoryPattern;
import dev.sluice.settings.RepositorySettings;
import dev.sluice.settings.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster, with only as much of its queue and cache as belongs to the viewer's repositories. */
public record ClusterCard(ClusterSettings settings, List<Account> accounts, List<ClusterLoad> loads) {
    /** A scheduler speaks of each login every few minutes. */
    private static final Duration SILENCE = Duration.ofMinutes(15);

    private static final int MAX_RUNS = 50;

    /** One of its logins. */
    public record Account(
            boolean forForks,
            Label label,
            @Nullable String problem,
            @Nullable Instant heardAt,
            List<CachedTree> trees) {
        public long bytes() {
            return trees.stream().mapToLong(CachedTree::bytes).sum();
        }
    }

    static List<ClusterCard> seenBy(
            ApiToken token, Settings settings, List<ClusterState> states, List<ClusterLoad> loads, Instant now) {
        return settings.clusters().values().stream()
                .filter(cluster -> token.repositories().isEmpty()
                        || token.repositories().stream()
                                .flatMap(pattern -> entriesOf(pattern, settings))
                                .anyMatch(entry -> entry.clusters().contains(cluster.name())))
                .map(cluster -> new ClusterCard(
                        cluster,
                        cluster.logins().stream()
                                .map(login -> account(stateOf(login.name(), states), token, now))
                                .toList(),
                        loads.stream()
                                .filter(load -> load.cluster().equals(cluster.name()) && token.sees(load.repository()))
                                .toList()))
                .toList();
    }

    public long running() {
        return loads.stream().mapToLong(ClusterLoad::running).sum();
    }

    public long queued() {
        return loads.stream().mapToLong(ClusterLoad::queued).sum();
    }

    public List<ClusterLoad> oldest() {
        return loads.stream().limit(MAX_RUNS).toList();
    }

    public String kind() {
        return settings.type() == ClusterSettings.Type.SLURM ? "Slurm" : "host";
    }

    private static Stream<RepositorySettings> entriesOf(RepositoryPattern pattern, Settings settings) {
        return pattern.isWildcard()
                ? settings.repositories().stream()
                        .filter(entry -> pattern.matches(entry.pattern().text()))
                : settings.repository(pattern.text()).stream();
    }

    private static ClusterState stateOf(String login, List<ClusterState> states) {
        return states.stream()
                .filter(state -> state.login().equals(login))
                .findFirst()
                .orElse(new ClusterState(login, null, null, List.of()));
    }

    private static Account account(ClusterState state, ApiToken token, Instant now) {
        return new Account(
                !ClusterSettings.clusterOf(state.login()).equals(state.login()),
                labelOf(state, now),
                state.problem(),
                state.heardAt(),
                state.trees().stream()
                        .filter(tree -> token.sees(tree.repository()))
                        .toList());
    }

    private static Label labelOf(ClusterState state, Instant now) {
        Instant heardAt = state.heardAt();
        if (heardAt == null) {
            return new Label("waiting", "not heard of yet");
        }
        if (heardAt.plus(SILENCE).isBefore(now)) {
            return new Label("infra-error", "not heard of lately");
        }
        return state.problem() == null ? new Label("passed", "reachable") : new Label("failed", "not reachable");
    }
}
