package dev.sluice.embedded;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** One PostgreSQL server on loopback, with durable commits. Every role needs its password. */
public final class EmbeddedPostgres {
    public static final String NAME = "postgres";

    private static final int NOBODY = 65_534;

    /**
     * PostgreSQL refuses to run as root. It runs as nobody instead, and keeps the one capability that lets it reach a
     * folder below root's home. Unlike a user namespace, this needs no more than a container's default rights.
     */
    private static final List<String> AS_NOBODY = List.of(
            "setpriv",
            "--reuid=" + NOBODY,
            "--regid=" + NOBODY,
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
        String password = secrets.value(NAME);
        // Tells that the secret has been replaced since the server was given it.
        Path lastGiven = folder.resolve("password.digest");
        String digest = UUID.nameUUIDFromBytes(password.getBytes(StandardCharsets.UTF_8))
                .toString();
        if (!Files.exists(data)) {
            initialize(bin, data, secrets.file(NAME));
        } else if (!Files.exists(lastGiven) || !Files.readString(lastGiven).equals(digest)) {
            setPassword(bin, data, password);
        }
        Secrets.write(lastGiven, digest);
        Database superuser = new Database(Ports.LOOPBACK, Ports.free(1), "postgres", "postgres", password);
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

    /** Gives files that were copied into the folder to the user that the server runs as, since it takes no others. */
    public static void adopt(Path folder) throws IOException {
        if (isRoot()) {
            try (Stream<Path> files = Files.walk(folder.resolve("data"))) {
                for (Path file : files.toList()) {
                    Files.setAttribute(file, "unix:uid", NOBODY, LinkOption.NOFOLLOW_LINKS);
                }
            }
        }
    }

    /** In single-user mode, which does not ask for the old one. */
    private static void setPassword(Path bin, Path data, String password) throws IOException, InterruptedException {
        Files.deleteIfExists(data.resolve("postmaster.pid"));
        run(
                bin,
                "take its new password in " + data,
                "alter role postgres password '" + password.replace("'", "''") + "'\n",
                command(
                        bin.resolve("postgres"),
                        "--single",
                        "-D",
                        data.toString(),
                        "--exit_on_error=on",
                        "--log_min_error_statement=panic",
                        "--dynamic_shared_memory_type=mmap",
                        "--io_method=sync",
                        "postgres"));
    }

    /** Under another name first, so that a kill leaves no half-made folder. */
    private static void initialize(Path bin, Path data, Path passwordFile) throws IOException, InterruptedException {
        Path draft = data.resolveSibling("draft-" + ProcessHandle.current().pid());
        Folders.delete(draft);
        run(
                bin,
                "set up " + data,
                "",
                command(
                        bin.resolve("initdb"),
                        "--pgdata=" + draft,
                        "--username=postgres",
                        "--pwfile=" + passwordFile,
                        "--auth=scram-sha-256",
                        "--encoding=UTF8",
                        "--locale=C"));
        Files.move(draft, data);
    }

    private static void run(Path bin, String purpose, String input, List<String> command)
            throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(bin.toFile())
                .redirectErrorStream(true)
                .start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(StandardCharsets.UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new StartFailure("PostgreSQL could not " + purpose + ":\n" + output);
        }
    }

    private static boolean isRoot() {
        return new UnixSystem().getUid() == 0;
    }

    private static List<String> command(Path program, String... arguments) {
        List<String> command = new ArrayList<>(isRoot() ? AS_NOBODY : List.of());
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
