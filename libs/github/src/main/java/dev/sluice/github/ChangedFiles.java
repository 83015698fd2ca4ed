package dev.sluice.github;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * @param paths with both names of a rename
 * @param count of files, in which a rename is one
 * @param complete false if GitHub may have cut the list short
 * @param fastForward whether the base of a comparison is an ancestor of its head
 */
public record ChangedFiles(Set<String> paths, int count, boolean complete, boolean fastForward) {
    static final ChangedFiles UNKNOWN = new ChangedFiles(Set.of(), 0, false, false);

    static ChangedFiles of(List<GitHubApi.ChangedFile> files, boolean complete, boolean fastForward) {
        Set<String> paths = files.stream()
                .flatMap(file -> Stream.concat(Stream.of(file.filename()), Stream.ofNullable(file.previousFilename())))
                .collect(Collectors.toUnmodifiableSet());
        return new ChangedFiles(paths, files.size(), complete, fastForward);
    }
}
