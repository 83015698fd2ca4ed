package dev.sluice.faults.witness;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.faults.check.Evidence.Place;
import dev.sluice.faults.rig.LabProcess;
import dev.sluice.faults.rig.Rig;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.stack.RunningSluice;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Reads where a secret could have gone: databases, files, and the process list, which it samples all along. */
final class HidingPlaces implements AutoCloseable {
    private final Rig rig;
    private final Set<String> commandLines = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();

    HidingPlaces(Rig rig) {
        this.rig = rig;
        var unused = sampler.scheduleWithFixedDelay(
                () -> ProcessHandle.allProcesses().map(LabProcess::commandLine).forEach(commandLines::add),
                0,
                300,
                TimeUnit.MILLISECONDS);
    }

    List<Place> read() throws IOException {
        List<Place> places = new ArrayList<>(List.of(new Place("the process list", String.join("\n", commandLines))));
        for (String service : RunningSluice.SERVICES) {
            places.add(new Place("the database of " + service, dump(service)));
        }
        List<Path> folders = new ArrayList<>(List.of(
                rig.data.resolve("logs"),
                rig.data.resolve("reporter"),
                rig.data.resolve("scheduler"),
                rig.twinsFolder.resolve("logs")));
        for (LabCluster cluster : rig.clusters) {
            Path own = rig.lab.resolve(cluster.name());
            folders.addAll(List.of(cluster.root(), own.resolve("state"), own.resolve("spool"), own.resolve("log")));
        }
        for (Path folder : folders) {
            addFiles(folder.toFile(), places);
        }
        return places;
    }

    private static void addFiles(File file, List<Place> places) throws IOException {
        for (File entry : requireNonNullElse(file.listFiles(), new File[0])) {
            addFiles(entry, places);
        }
        try {
            if (file.isFile()) {
                places.add(new Place(file.toString(), Files.readString(file.toPath(), StandardCharsets.ISO_8859_1)));
            }
        } catch (NoSuchFileException removedMeanwhile) {
            // Slurm prunes its state as it goes.
        }
    }

    private String dump(String service) throws IOException {
        try (Connection connection = rig.database(service).connect();
                Statement sql = connection.createStatement()) {
            List<String> rows = new ArrayList<>();
            for (String table :
                    column(sql, "select quote_ident(tablename) from pg_tables where schemaname = 'public'")) {
                rows.addAll(column(sql, "select whole::text from " + table + " whole"));
            }
            return String.join("\n", rows);
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    private static List<String> column(Statement sql, String query) throws SQLException {
        List<String> values = new ArrayList<>();
        try (ResultSet rows = sql.executeQuery(query)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }

    @Override
    public void close() {
        sampler.shutdownNow();
    }
}
