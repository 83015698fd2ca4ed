package dev.sluice.settings;

import dev.sluice.slurm.SbatchOption;
import dev.sluice.slurm.SlurmOptions;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Value;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads one entry under clusters: in sluice.yml. */
final class ClusterSection {
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,63}");
    private static final String NAME_RULE = "a name of up to 64 letters, digits, dots, hyphens and underscores";
    /** Slurm drops a backslash in the path of a job's output, and expands a percent sign. */
    private static final Pattern ROOT = Pattern.compile("/(?!/*$)(?!(.*/)?\\.\\.(/|$))[^\\\\%\\p{Cntrl}]{1,500}");

    private final Path folder;

    ClusterSection(Path folder) {
        this.folder = folder;
    }

    Optional<ClusterSettings> read(Value.Entry entry) {
        entry.key().matching(NAME, NAME_RULE);
        return entry.value().object(fields -> cluster(entry.name(), fields));
    }

    private ClusterSettings cluster(String name, Fields cluster) {
        ClusterSettings.Type type =
                cluster.get("type").oneOf(ClusterSettings.Type.class).orElse(ClusterSettings.Type.SLURM);
        if (type == ClusterSettings.Type.HOST) {
            cluster.refuse("slurm", "has no meaning for type: host");
        } else {
            cluster.refuse("slots", "is only for type: host");
        }
        return new ClusterSettings(
                name,
                type,
                cluster.get("labels").list(label -> label.matching(NAME, NAME_RULE)),
                // An empty ssh: is a fault, lest jobs run on the services' own machine by mistake.
                cluster.has("ssh")
                        ? cluster.get("ssh").object(ssh -> ssh("clusters." + name + ".ssh", ssh))
                        : Optional.empty(),
                cluster.required("root")
                        .matching(ROOT, "an absolute path below /, with no .., % or backslash")
                        .map(root -> root.replaceFirst("/+$", ""))
                        .orElse(""),
                cluster.get("slurm").object(ClusterSection::slurm).orElse(SlurmOptions.NONE),
                cluster.get("slots").integer(1, 10_000).orElse(1));
    }

    private SshSettings ssh(String path, Fields ssh) {
        return new SshSettings(
                ssh.required("host").text().orElse(""),
                ssh.get("port").integer(1, 65_535).orElse(22),
                ssh.required("user").text().orElse(""),
                SecretFile.named(ssh, path, "key-file", folder),
                SecretFile.named(ssh, path, "known-hosts-file", folder));
    }

    private static SlurmOptions slurm(Fields slurm) {
        slurm.refuse("time", "is each job's own: set timeout or slurm.time in the pipeline");
        SbatchOption.RESERVED.forEach(name -> slurm.refuse(name, SbatchOption.WHY_RESERVED));
        Map<SbatchOption, String> values = new EnumMap<>(SbatchOption.class);
        for (SbatchOption option : SbatchOption.values()) {
            slurm.get(option.longName()).as(option::checked).ifPresent(value -> values.put(option, value));
        }
        return new SlurmOptions(values);
    }
}
