package dev.sluice.faults.fault;

import dev.sluice.events.Topic;
import dev.sluice.faults.rig.Webhooks;
import dev.sluice.kit.stack.RunningSluice;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The faults by name. */
public final class Catalogue {
    private Catalogue() {}

    /** Those that the promises cover. */
    public static Map<String, Fault> usual() {
        Map<String, Fault> all = new TreeMap<>();
        for (String service : RunningSluice.SERVICES) {
            all.put("kill-" + service, new KillService(service));
            all.put("pause-" + service, new PauseService(service));
            all.put("restore-" + service, new OlderDatabase(service));
        }
        all.put("kill-kafka", new KillServer("kafka"));
        all.put("kill-postgres", new KillServer("postgres"));
        all.put("kill-up", new KillUp());
        all.put("ssh-cut", new SshCut());
        all.put("sshd-down", new SshdDown());
        all.put("slurmctld-frozen", new ControllerFrozen());
        all.put("slurmctld-killed", new ControllerKilled());
        all.put("scancel", new ForeignCancel());
        all.put("node-killed", new NodeKilled());
        for (GitHubTrouble trouble : GitHubTrouble.values()) {
            all.put("github-" + word(trouble), trouble);
        }
        for (Webhooks.Mishap mishap : EnumSet.complementOf(EnumSet.of(Webhooks.Mishap.NONE))) {
            all.put("webhooks-" + word(mishap), new WebhookTrouble(mishap));
        }
        all.put("undecodable", new UndecodableRecords());
        all.put("replay", new Replay());
        return all;
    }

    /** Also those that strike only when named: a full disk takes root. */
    public static Map<String, Fault> all() {
        Map<String, Fault> all = usual();
        for (FullDisk disk : FullDisk.values()) {
            all.put("full-disk-" + word(disk), disk);
        }

        return all;
    }

    static List<Topic> consumedTopics() {
        return List.copyOf(EnumSet.complementOf(EnumSet.of(Topic.MEMOS, Topic.DEAD_LETTERS)));
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
