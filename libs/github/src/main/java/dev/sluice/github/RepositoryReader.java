package dev.sluice.github;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.events.Sha;
import dev.sluice.github.GitHubFailure.NotFound;
import dev.sluice.github.GitHubFailure.Refused;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestResponse;

/** Reads one repository, with a token that can do nothing else. */
public final class RepositoryReader {
    private static final int MAX_NESTED_TAGS = 8;
    /** GitHub cuts a comparison's files here, and does not say when it has. */
    private static final int MAX_COMPARED_FILES = 300;

    private static final int MAX_PULL_REQUEST_FILES = 3_000;
    private static final int MAX_REF_PAGES = 5;

    private final Session session;

    RepositoryReader(Session session) {
        this.session = session;
    }

    public RepositoryInfo info() {
        return session.read("describe the repository", GitHubApi::repository);
    }

    public PullRequest pullRequest(int number) {
        return session.read("read pull request " + number, (api, target) -> api.pullRequest(target, number));
    }

    /**
     * The commit of a branch or, failing that, of a tag: NAME, refs/heads/NAME or refs/tags/NAME. Nothing else resolves,
     * since refs/pull/N/head and commit ids can name a fork's code.
     */
    public Optional<Sha> resolve(String ref) {
        if (ref.startsWith("refs/heads/") || ref.startsWith("refs/tags/")) {
            return commitOf(ref.substring("refs/".length()));
        }
        return commitOf("heads/" + ref).or(() -> commitOf("tags/" + ref));
    }

    /** Whether the commit is the tip or one of its ancestors. */
    public boolean reaches(Sha tip, Sha commit) {
        return tip.equals(commit)
                || compare(tip, commit)
                        .filter(comparison -> comparison.aheadBy() == 0)
                        .isPresent();
    }

    /** What the head has changed since its merge base with the base. Empty if GitHub lacks one, or they share no past. */
    public Optional<ChangedFiles> changedBetween(Sha base, Sha head) {
        try {
            return compare(base, head).map(comparison -> {
                List<GitHubApi.ChangedFile> files = comparison.files();
                return files == null
                        ? ChangedFiles.UNKNOWN
                        : ChangedFiles.of(files, files.size() < MAX_COMPARED_FILES, comparison.behindBy() == 0);
            });
        } catch (Refused refused) {
            return Optional.of(unknownIfTooLarge(refused));
        }
    }

    /** GitHub lists the files of the head as it is now, which may have moved since the pull request was read. */
    public ChangedFiles changedIn(PullRequest pull) {
        Integer expected = pull.changedFiles();
        if (expected == null || expected > MAX_PULL_REQUEST_FILES) {
            return ChangedFiles.UNKNOWN;
        }
        try {
            List<GitHubApi.ChangedFile> files = session.readPages(
                    "list the files of #" + pull.number(),
                    page -> (api, target) -> api.files(target, pull.number(), Pages.SIZE, page),
                    Function.<List<GitHubApi.ChangedFile>>identity());
            return ChangedFiles.of(files, files.size() == expected, false);
        } catch (Refused refused) {
            return unknownIfTooLarge(refused);
        }
    }

    /** A login that is no user has none. Any other failure throws, so that it cannot be taken for an answer. */
    public Permission permissionOf(String login) {
        return encode(login)
                .filter(encoded -> !encoded.contains("/"))
                .flatMap(encoded ->
                        session.find("look up the role of " + login, (api, target) -> api.permission(target, encoded)))
                .orElse(Permission.NONE);
    }

    /** The first 500 branches, then the first 500 tags. */
    public List<Ref> branchesAndTags() {
        return Stream.concat(
                        refs("refs/heads/", page -> (api, target) -> api.branches(target, Pages.SIZE, page)),
                        refs("refs/tags/", page -> (api, target) -> api.tags(target, Pages.SIZE, page)))
                .toList();
    }

    /** A folder's entries, of which GitHub lists at most 1,000. Empty if the commit has no such folder. */
    public List<FolderEntry> list(String folder, Sha commit) {
        return contents(folder, commit)
                .filter(JsonNode::isArray)
                .map(entries -> List.of(GitHubJson.MAPPER.convertValue(entries, FolderEntry[].class)))
                .orElse(List.of());
    }

    /** A file's bytes. One of over 1 MB is refused, so look at {@link FolderEntry#size} first. */
    public byte[] read(String path, Sha commit) {
        JsonNode file = contents(path, commit)
                .filter(found -> found.path("type").asText().equals("file"))
                .orElseThrow(() -> new NotFound("commit " + commit + " has no file " + path));
        if (!file.path("encoding").asText().equals("base64")) {
            throw new Refused(path + " is larger than 1 MB", 413);
        }
        return Base64.getMimeDecoder().decode(file.path("content").asText());
    }

    private Optional<GitHubApi.Comparison> compare(Sha base, Sha head) {
        return session.find("compare two commits", (api, target) -> api.compare(target, base + "..." + head, 1));
    }

    /** GitHub answers 422 when a diff takes it too long. */
    private static ChangedFiles unknownIfTooLarge(Refused refused) {
        if (refused.status() != 422) {
            throw refused;
        }
        return ChangedFiles.UNKNOWN;
    }

    private Stream<Ref> refs(
            String prefix, IntFunction<Session.Call<RestResponse<List<GitHubApi.Named>>>> pageNumbered) {
        return Pages.first(MAX_REF_PAGES, number -> session.read("list " + prefix, pageNumbered.apply(number))).stream()
                .flatMap(page -> page.getEntity().stream())
                .map(named -> new Ref(prefix + named.name(), named.commit().sha()));
    }

    private Optional<JsonNode> contents(String path, Sha commit) {
        return encode(path)
                .flatMap(encoded ->
                        session.find("read " + path, (api, target) -> api.contents(target, encoded, commit.value())));
    }

    private Optional<Sha> commitOf(String ref) {
        Optional<GitHubApi.Pointer> found = encode(ref)
                .flatMap(encoded -> session.find("resolve " + ref, (api, target) -> api.ref(target, encoded)));
        for (int depth = 0; found.isPresent() && depth < MAX_NESTED_TAGS; depth++) {
            GitHubApi.GitObject object = found.get().object();
            if (!object.type().equals("tag")) {
                return object.type().equals("commit") ? Optional.of(object.sha()) : Optional.empty();
            }
            found = session.find(
                    "read " + ref, (api, target) -> api.tag(target, object.sha().value()));
        }
        return Optional.empty();
    }

    /** Keeps the slashes. Empty for what git allows in no name, and would lead to another URL. */
    private static Optional<String> encode(String path) {
        List<String> segments = List.of(path.split("/", -1));
        if (!Collections.disjoint(segments, List.of("", ".", ".."))) {
            return Optional.empty();
        }
        return Optional.of(segments.stream()
                .map(segment -> URLEncoder.encode(segment, UTF_8).replace("+", "%20"))
                .collect(joining("/")));
    }
}
