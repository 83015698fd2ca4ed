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

/** Reads one repository, with a token that can do nothing else. */
public final class RepositoryReader {
    private static final int MAX_NESTED_TAGS = 8;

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
                || session.find("compare two commits", (api, target) -> api.compare(target, tip + "..." + commit, 1))
                        .filter(comparison -> comparison.aheadBy() == 0)
                        .isPresent();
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
