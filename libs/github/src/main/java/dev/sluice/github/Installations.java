package dev.sluice.github;

import dev.sluice.events.Repository;
import dev.sluice.github.GitHubFailure.NotFound;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Where the App is installed. */
record Installations(Connection github) {
    private static final GitHubApi.TokenRequest NAMES_ONLY =
            new GitHubApi.TokenRequest(null, Map.of("metadata", "read"));

    List<Repository> repositories() {
        String what = "list the App's installations";
        return Pages.all(
                        what,
                        page -> github.asApp(what, jwt -> github.api.installations("Bearer " + jwt, Pages.SIZE, page)),
                        Function.<List<GitHubApi.Installation>>identity())
                .stream()
                .filter(installation -> installation.suspendedAt() == null)
                .flatMap(installation -> repositoriesOf(installation.id()))
                .toList();
    }

    private Stream<Repository> repositoriesOf(long installation) {
        String what = "list the repositories of installation " + installation;
        try {
            String token = github.asApp(what, jwt -> github.api.createToken("Bearer " + jwt, installation, NAMES_ONLY))
                    .token();
            return Pages.all(
                            what,
                            page -> github.unlessLimited(
                                    installation,
                                    what,
                                    () -> github.api.installed("Bearer " + token, Pages.SIZE, page)),
                            GitHubApi.Installed::repositories)
                    .stream()
                    .map(repository -> new Repository(repository.fullName(), installation));
        } catch (NotFound uninstalledMeanwhile) {
            return Stream.empty();
        }
    }
}
