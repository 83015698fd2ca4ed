package dev.sluice.kit.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.embedded.Folders;
import dev.sluice.embedded.Ports;
import dev.sluice.kit.stack.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A real sshd of a test's own, on loopback, with its own keys and home folder. It takes the lab's users. */
public final class Sshd implements AutoCloseable {
    private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

    private final Path folder = Files.createTempDirectory(Path.of("/tmp"), "sluice-sshd-");
    private final int port = Ports.free(1);
    private final String user;
    private @Nullable Process daemon;

    private Sshd(String user, String variables, List<String> settings) throws IOException {
        this.user = AS_ROOT ? user : System.getProperty("user.name");
        if (AS_ROOT) {
            Files.createDirectories(Path.of("/run/sshd"));
        }
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        run("install", "-d", "-o", this.user, home().toString());
        newKey(key(), "ed25519");
        authorize("");
        newKey(folder.resolve("host_key"), "ed25519");
        Files.writeString(
                knownHosts(), "[" + host() + "]:" + port + " " + Files.readString(folder.resolve("host_key.pub")));
        Files.writeString(
                folder.resolve("sshd_config"),
                String.join("\n", settings) + """

                ListenAddress %1$s:%2$d
                HostKey %3$s/host_key
                AuthorizedKeysFile %3$s/authorized_keys
                AllowUsers %4$s
                AuthenticationMethods publickey
                PidFile none
                StrictModes no
                LogLevel VERBOSE
                SetEnv HOME=%3$s/home %5$s
                """.formatted(host(), port, folder, this.user, variables));
        Files.createFile(folder.resolve("log"));
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        start();
    }

    /** @param settings lines of sshd_config */
    public static Sshd with(String... settings) throws IOException {
        return new Sshd("slurmlab", "", List.of(settings));
    }

    /** Another login node of one of the lab's clusters. */
    public static Sshd before(LabCluster cluster) throws IOException {
        return new Sshd("slurmlab", "SLURM_CONF=" + cluster.slurmConf(), List.of());
    }

    /** Only root can log in another user. For anyone else, sshd is made to call tcsh as it would a login shell. */
    public static Sshd withTcshLogin() throws IOException {
        return new Sshd(
                "slurmcsh", "", AS_ROOT ? List.of() : List.of("ForceCommand exec tcsh -c \"$SSH_ORIGINAL_COMMAND\""));
    }

    public String host() {
        return Ports.LOOPBACK;
    }

    public int port() {
        return port;
    }

    public String user() {
        return user;
    }

    public Path home() {
        return folder.resolve("home");
    }

    public Path key() {
        return folder.resolve("id");
    }

    public Path knownHosts() {
        return folder.resolve("known_hosts");
    }

    /** The value of ssh in sluice.yml. */
    public String yaml() {
        return "{host: %s, port: %d, user: %s, key-file: %s, known-hosts-file: %s}"
                .formatted(host(), port, user, key(), knownHosts());
    }

    /** Writes the one line of authorized_keys, with these options. */
    public void authorize(String options) throws IOException {
        Files.writeString(
                folder.resolve("authorized_keys"),
                (options + " " + Files.readString(Path.of(key() + ".pub"))).stripLeading());
    }

    /** As if the machine had been installed anew. */
    public void changeHostKey() throws IOException {
        stop();
        newKey(folder.resolve("host_key"), "ed25519");
        start();
    }

    public long connectionsSoFar() {
        return logged("Connection from ");
    }

    public long loginsSoFar() {
        return logged("Accepted publickey ");
    }

    /** How many lines of its log hold the text. */
    public long logged(String text) {
        try {
            return Files.readAllLines(folder.resolve("log")).stream()
                    .filter(line -> line.contains(text))
                    .count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void start() throws IOException {
        long starts = logged("Server listening");
        Process started = new ProcessBuilder(
                        "/usr/sbin/sshd",
                        "-De",
                        "-f",
                        folder.resolve("sshd_config").toString())
                .redirectError(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
                .start();
        daemon = started;
        Await.until("sshd listens", () -> logged("Server listening") > starts || !started.isAlive());
        if (!started.isAlive()) {
            throw new IllegalStateException("sshd did not start: " + Files.readString(folder.resolve("log")));
        }
    }

    /** Also breaks its connections. What they started is left to itself. */
    public void stop() {
        if (daemon != null) {
            List<ProcessHandle> connections = daemon.descendants()
                    .filter(process -> process.info().command().orElse("sshd").contains("sshd"))
                    .toList();
            daemon.destroyForcibly().onExit().join();
            connections.forEach(ProcessHandle::destroyForcibly);
            daemon = null;
        }
    }

    /** Replaces any that is there. */
    public static void newKey(Path file, String type) throws IOException {
        Files.deleteIfExists(file);
        run("ssh-keygen", "-q", "-t", type, "-N", "", "-f", file.toString());
    }

    public static void run(String... command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IllegalStateException(List.of(command) + " failed: " + output);
        }
    }

    @Override
    public void close() throws IOException {
        stop();
        Folders.delete(folder);
    }
}
