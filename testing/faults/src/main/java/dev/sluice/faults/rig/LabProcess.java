package dev.sluice.faults.rig;

import dev.sluice.kit.slurm.LabCluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A process that a cluster of this lab started, as its environment shows. */
public record LabProcess(ProcessHandle handle, List<String> environment) {
    public static List<LabProcess> of(LabCluster cluster) {
        return ProcessHandle.allProcesses()
                .map(process -> new LabProcess(process, words(process, "environ")))
                .filter(process -> process.environment.contains("SLURM_CONF=" + cluster.slurmConf()))
                .toList();
    }

    public Optional<String> variable(String name) {
        return environment.stream()
                .filter(entry -> entry.startsWith(name + "="))
                .map(entry -> entry.substring(name.length() + 1))
                .findFirst();
    }

    /** Whole, where Java's own is cut short. */
    public static String commandLine(ProcessHandle process) {
        return read(process, "cmdline").replace('\0', ' ');
    }

    static List<String> words(ProcessHandle process, String file) {
        return Pattern.compile("\0").splitAsStream(read(process, file)).toList();
    }

    private static String read(ProcessHandle process, String file) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid(), file), StandardCharsets.ISO_8859_1);
        } catch (IOException endedOrForeign) {
            return "";
        }
    }
}
