package dev.sluice.embedded;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One PostgreSQL server on loopback, with durable commits. Every role needs its password. */
public final class EmbeddedPostgres {
    public static final String NAME = "postgres";

    /**
     * PostgreSQL refuses to run as root. It runs as nobody instead, and keeps the one capability that lets it reach a
     * folder below root's home. Unlike a user namespace, this needs no more than a container's default rights.
     */
    private static final List<String> AS_NOBODY = List.of(
            "setpriv",
            "--reuid=65534",
            "--regid=65534",
            "--clear-groups",
            "--securebits=+no_setuid_fixup",
            "--inh-caps=+dac_override",
            "--ambient-caps=+dac_override");

    private EmbeddedPostgres() {}

    /** Returns, once the server answers, its superuser's database. */
    public static Database start(Supervisor supervisor, Path folder, Secrets secrets)
            throws IOException, InterruptedException {
        Path bin = supervisor.libexec().resolve("postgres/bin");
        Path data = Folders.createPrivate(folder).resolve("data");
        if (!Files.exists(data)) {
            initialize(bin, data, secrets.file(NAME));
        }
        Database superuser = new Database(Ports.LOOPBACK, Ports.free(1), "postgres", "postgres", secrets.value(NAME));
        List<String> command = command(
                bin.resolve("postgres"),
                "-D",
                data.toString(),
                "--listen_addresses=" + superuser.host(),
                "--port=" + superuser.port(),
                "--unix_socket_directories=",
                "--fsync=on",
                "--synchronous_commit=on",
                "--max_connections=200",
                "--shared_buffers=64MB",
                "--dynamic_shared_memory_type=mmap",
                "--io_method=sync",
                "--jit=off",
                "--log_checkpoints=off");
        // A killed server's lock file may name a zombie or a stranger. Shared memory still keeps two servers apart.
        supervisor
                .start(new Program(NAME, command, Map.of(), "INT", List.of(data.resolve("postmaster.pid"))))
                .awaitReady(() -> answers(superuser));
        return superuser;
    }

    /** Under another name first, so that a kill leaves no half-made folder. */
    private static void initialize(Path bin, Path data, Path passwordFile) throws IOException, InterruptedException {
        Path draft = data.resolveSibling("draft-" + ProcessHandle.current().pid());
        Folders.delete(draft);
        Process initdb = new ProcessBuilder(command(
                        bin.resolve("initdb"),
                        "--pgdata=" + draft,
                        "--username=postgres",
                        "--pwfile=" + passwordFile,
                        "--auth=scram-sha-256",
                        "--encoding=UTF8",
                        "--locale=C"))
                .directory(bin.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(initdb.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (initdb.waitFor() != 0) {
            throw new StartFailure("PostgreSQL could not set up " + data + ":\n" + output);
        }
        Files.move(draft, data);
    }

    private static List<String> command(Path program, String... arguments) {
        List<String> command = new ArrayList<>(new UnixSystem().getUid() == 0 ? AS_NOBODY : List.of());
        command.add(program.toString());
        command.addAll(List.of(arguments));
        return command;
    }

    private static boolean answers(Database database) {
        try (Connection connection = database.connect()) {
            return !connection.isClosed();
        } catch (SQLException e) {
            return false;
        }
    }
}
