package dev.sluice.provisioner.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.events.Sha;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.eclipse.jgit.lib.Ref;

/**
 * The tags in a commit's history, which are those that git describe looks at.
 *
 * @param packedRefs as git's file of that name lists them
 * @param digest of that text; empty if there is no tag
 * @param objects those of the annotated tags
 */
public record Tags(String packedRefs, String digest, Set<Sha> objects) {
    static Tags of(List<Ref> peeled) {
        String text = peeled.stream()
                .sorted(Comparator.comparing(Ref::getName))
                .map(tag -> tag.getObjectId().name() + " " + tag.getName() + "\n")
                .collect(joining());
        return new Tags(
                text,
                text.isEmpty()
                        ? ""
                        : UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString(),
                peeled.stream()
                        .filter(tag -> tag.getPeeledObjectId() != null)
                        .map(tag -> new Sha(tag.getObjectId().name()))
                        .collect(Collectors.toUnmodifiableSet()));
    }
}
