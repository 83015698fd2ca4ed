package dev.sluice.provisioner.source;

import java.util.List;
import org.eclipse.jgit.lib.Repository;

/**
 * A repository on this machine that has the commits that were asked for.
 *
 * @param name OWNER/REPO
 * @param cache the name under which clusters keep it; safe as a file's name
 * @param shallow the commits at which the history is cut off
 */
public record Origin(Repository git, String name, String cache, List<String> shallow, Tags tags) {}
