package dev.sluice.kit.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One of the lab's clusters. Its disk is this machine's, so tests can read what jobs write. */
public record LabCluster(String name, Path lab, int port) {
    public String host() {
        return "127.0.0.1";
    }

    public String user() {
        String caller = System.getProperty("user.name");
        return caller.equals("root") ? "slurmlab" : caller;
    }

    /** A second login, if the lab was started by root; else the same user. Only beta takes its jobs. */
    public String forkUser() {
        return user().equals("slurmlab") ? "slurmfork" : user();
    }

    public Path forkRoot() {
        return lab.resolve(name).resolve("guest");
    }

    /** To be appended to {@link #yaml}. */
    public String forkLoginYaml() {
        return """
        forks-share-account: %s
        fork-login:
          ssh: {host: %s, port: %d, user: %s, key-file: %s, known-hosts-file: %s}
          root: %s
        """.formatted(forkUser().equals(user()), host(), port, forkUser(), key(), knownHosts(), forkRoot())
                .indent(4);
    }

    public Path key() {
        return lab.resolve("id_ed25519");
    }

    public Path knownHosts() {
        return lab.resolve("known_hosts");
    }

    /** The text of a known_hosts file from before a change of the host's key. */
    public String knownHostsWithAnotherKey() throws IOException {
        return "[" + host() + "]:" + port + " " + Files.readString(Path.of(key() + ".pub"));
    }

    /** For {@code ssh -F FILE NAME}. */
    public Path sshConfig() {
        return lab.resolve("ssh_config");
    }

    public Path slurmConf() {
        return lab.resolve(name).resolve("slurm.conf");
    }

    /** A folder that the user can write to. */
    public Path home() {
        return lab.resolve(name).resolve("home");
    }

    public Path root() {
        return home().resolve("sluice");
    }

    /** This cluster's entry in sluice.yml, indented to follow the line {@code clusters:}. */
    public String yaml() {
        return yaml(name, "slurm");
    }

    /** The same login under another name or type. Further keys may be appended, indented by four. */
    public String yaml(String clusterName, String type) {
        return """
                %s:
                  type: %s
                  ssh: %s
                  root: %s
                """.formatted(clusterName, type, sshYaml(), root()).indent(2);
    }

    /** The value of ssh in sluice.yml. */
    public String sshYaml() {
        return "{host: %s, port: %d, user: %s, key-file: %s, known-hosts-file: %s}"
                .formatted(host(), port, user(), key(), knownHosts());
    }

    /** Runs a command such as scontrol as Slurm's administrator. Returns what it printed, or throws if it failed. */
    public String asAdmin(String... command) {
        return run(List.of(command));
    }

    /** Runs a line of shell over SSH, as the user whose jobs these are. */
    public String asUser(String shell) {
        return run(List.of("ssh", "-n", "-F", sshConfig().toString(), name, shell));
    }

    private String run(List<String> command) {
        List<String> bounded = new ArrayList<>(List.of("timeout", "120"));
        bounded.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(bounded).redirectErrorStream(true);
        builder.environment().put("SLURM_CONF", slurmConf().toString());
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " failed: " + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
