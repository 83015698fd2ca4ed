package dev.sluice.settings;

import dev.sluice.events.Container;
import dev.sluice.events.Work;
import dev.sluice.settings.ClusterSettings.Login;
import dev.sluice.slurm.SbatchOption;
import dev.sluice.slurm.SlurmOptions;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one entry under clusters: in sluice.yml. */
final class ClusterSection {
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,63}");
    private static final String NAME_RULE = "a name of up to 64 letters, digits, dots, hyphens and underscores";
    /** Slurm drops a backslash in the path of a job's output, and expands a percent sign. */
    private static final Pattern ROOT = Pattern.compile("/(?!/*$)(?!(.*/)?\\.\\.(/|$))[^\\\\%\\p{Cntrl}]{1,500}");

    private static final Pattern SLURM_NAME = Pattern.compile("[\\w.+-]{1,200}");

    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,6}(?:\\.\\d{1,3})?) ?([KMGT])(?:i?B)?");
    private static final Pattern CREDIT = Pattern.compile("\\P{Cntrl}{1,500}\\n?");
    private static final int MAX_SHELL_TEXT = 32_000;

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
            cluster.refuse("max-submitted", "has no meaning for type: host; set slots");
        } else {
            cluster.refuse("slots", "is only for type: host");
        }
        String path = "clusters." + name;
        List<String> labels = cluster.get("labels").list(label -> label.matching(NAME, NAME_RULE));
        // An empty ssh: is a fault, lest jobs run on the services' own machine by mistake.
        Login main = new Login(
                cluster.has("ssh") ? cluster.get("ssh").object(ssh -> ssh(path + ".ssh", ssh)) : Optional.empty(),
                root(cluster));
        SlurmOptions defaults =
                cluster.get("slurm").object(ClusterSection::slurm).orElse(SlurmOptions.NONE);
        return new ClusterSettings(
                name,
                type,
                labels,
                main.ssh(),
                main.root(),
                defaults,
                cluster.get("slots").integer(1, 10_000).orElse(1),
                cluster.get("allow")
                        .object(allow -> allowance(allow, type, defaults))
                        .orElse(Allowance.ANY),
                forkLogin(path + ".fork-login", cluster, main),
                // In a script, ${NAME} is the cluster's variable, not the service's.
                cluster.get("setup").verbatim().as(ClusterSection::shellText).orElse(""),
                env(cluster.get("env")),
                cluster.get("paused").bool().orElse(false),
                cluster.get("max-submitted").integer(1, 100_000).orElse(ClusterSettings.DEFAULT_MAX_SUBMITTED),
                cluster.has("container")
                        ? cluster.get("container").object(fields -> container(fields, type))
                        : Optional.empty(),
                cluster.get("keep-failed")
                        .as(text -> text.matches("0[smhd]?") ? Duration.ZERO : Scalars.duration(text))
                        .orElse(ClusterSettings.DEFAULT_KEEP_FAILED),
                cluster.get("cache-size").as(ClusterSection::bytes),
                cluster.get("credit").matching(CREDIT, "one line of up to 500 characters"));
    }

    /** Units are powers of 1024, as in Slurm and du. */
    private static long bytes(String text) {
        Matcher size = SIZE.matcher(text);
        if (!size.matches() || Double.parseDouble(size.group(1)) == 0) {
            throw Scalars.expected("a size such as 800M, 500G or 1.5T", text);
        }
        int power = 1 + "KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT));
        return Math.round(Math.scalb(Double.parseDouble(size.group(1)), 10 * power));
    }

    private static String shellText(String text) {
        if (text.length() > MAX_SHELL_TEXT || text.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("expected at most " + MAX_SHELL_TEXT + " characters, and no NUL");
        }
        return text;
    }

    private static Map<String, String> env(Value section) {
        Map<String, String> env = new LinkedHashMap<>();
        for (Value.Entry entry : section.entries()) {
            entry.key().verbatim().as(Work::checkedVariable);
            env.put(entry.name(), entry.value().as(ClusterSection::shellText).orElse(""));
        }
        return env;
    }

    private static ContainerSettings container(Fields container, ClusterSettings.Type type) {
        Value named = container.required("runtime");
        ContainerSettings.Runtime runtime =
                named.oneOf(ContainerSettings.Runtime.class).orElse(ContainerSettings.Runtime.APPTAINER);
        if (runtime == ContainerSettings.Runtime.PYXIS && type == ClusterSettings.Type.HOST) {
            named.fault("pyxis is a part of Slurm, which type: host lacks");
        }
        return new ContainerSettings(
                runtime,
                container.get("mounts").list(mount -> mount.as(Container::checkedMount)),
                container.get("options").list(option -> option.as(Container::checkedOption)));
    }

    private static String root(Fields login) {
        return login.required("root")
                .matching(ROOT, "an absolute path below /, with no .., % or backslash")
                .map(root -> root.replaceFirst("/+$", ""))
                .orElse("");
    }

    private Optional<Login> forkLogin(String path, Fields cluster, Login main) {
        boolean shared = cluster.get("forks-share-account").bool().orElse(false);
        if (!cluster.has("fork-login")) {
            return shared ? Optional.of(new Login(main.ssh(), main.root() + "/forks")) : Optional.empty();
        }
        return cluster.get("fork-login").object(fields -> {
            Login fork = new Login(fields.required("ssh").optionalObject(ssh -> ssh(path + ".ssh", ssh)), root(fields));
            Path root = Path.of(fork.root()).normalize();
            Path mainRoot = Path.of(main.root()).normalize();
            if (root.isAbsolute() && (root.startsWith(mainRoot) || mainRoot.startsWith(root))) {
                fields.get("root").fault("must lie apart from the cluster's own root, neither in it nor above it");
            }
            if (!shared
                    && fork.ssh().isPresent()
                    && fork.ssh().map(SshSettings::user).equals(main.ssh().map(SshSettings::user))) {
                fields.fault(
                        "has the same user as the cluster's own login; name another, or set forks-share-account: true");
            }
            return fork;
        });
    }

    private static Allowance allowance(Fields allow, ClusterSettings.Type type, SlurmOptions defaults) {
        if (type == ClusterSettings.Type.HOST) {
            allow.refuse("max-nodes", "has no meaning for type: host");
            Arrays.stream(Allowance.Listed.values())
                    .forEach(listed -> allow.refuse(listed.key, "has no meaning for type: host"));
        }
        Map<Allowance.Listed, List<String>> names = new EnumMap<>(Allowance.Listed.class);
        for (Allowance.Listed listed : Allowance.Listed.values()) {
            if (allow.has(listed.key)) {
                Value list = allow.get(listed.key);
                List<String> allowed = list.list(item -> item.matching(SLURM_NAME, "one name"));
                defaults.get(listed.option)
                        .filter(value -> !allowed.containsAll(List.of(value.split(",", -1))))
                        .ifPresent(value -> list.fault("lacks the cluster's own default, " + value));
                names.put(listed, allowed);
            }
        }
        return new Allowance(
                names,
                allow.get("max-nodes").integer(1, 1_000_000),
                allow.get("max-time").as(Scalars::duration));
    }

    private SshSettings ssh(String path, Fields ssh) {
        return new SshSettings(
                ssh.required("host").text().orElse(""),
                ssh.get("port").integer(1, 65_535).orElse(22),
                ssh.required("user").text().orElse(""),
                SecretFile.named(ssh, path, "key-file", folder),
                SecretFile.named(ssh, path, "known-hosts-file", folder),
                ssh.has("passphrase-file")
                        ? Optional.of(SecretFile.named(ssh, path, "passphrase-file", folder))
                        : Optional.empty(),
                ssh.has("jump") ? ssh.get("jump").object(jump -> jump(path + ".jump", jump)) : Optional.empty(),
                ssh.get("forced-command").bool().orElse(false));
    }

    private SshSettings jump(String path, Fields jump) {
        jump.refuse("forced-command", "has no meaning for a jump host, where no command is run");
        return ssh(path, jump);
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
