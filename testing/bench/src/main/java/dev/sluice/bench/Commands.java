package dev.sluice.bench;

import dev.sluice.events.RequestEvent.CancelRequest;
import dev.sluice.events.RequestEvent.RerunRequest;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.RunningSluice;
import dev.sluice.kit.stack.SluiceCommand;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Each command that talks to an installation, as a whole process, on a run of one cell and on one of a thousand. */
final class Commands {
    private static final int CALLS = 3;

    private Commands() {}

    static void measure(Rig rig) throws IOException, InterruptedException {
        LabCluster real = SlurmLab.get().alpha();
        Stamps stamps = new Stamps(real);
        try (RunningSluice sluice = rig.start("simulated0", new SimulatedClusters(real, 1).install(1_000))) {
            Reported site = new Reported(rig, sluice, stamps, "");
            for (String command : List.of("runs", "cache", "dead-letters")) {
                time(rig, sluice, command, List.of(command));
            }
            for (int cells : List.of(1, 1_000)) {
                RunId run = site.start(rig.github.createRepository(
                        "acme/cells" + cells,
                        Map.of(".sluice/ci.yml", SimulatedClusters.matrix("simulated0", cells, "shared", "true"))));
                site.awaitCollected(run, RunState.PASSED);
                Figures.heading("A run of " + cells);
                for (String command : List.of("status", "logs", "artifacts")) {
                    time(rig, sluice, command, List.of(command, run.value()));
                }
                Visitor visitor = site.admin();
                for (String path : List.of("/api/v1/runs/ID", "/runs/ID", "/clusters")) {
                    List<Duration> times = new ArrayList<>();
                    for (int call = 0; call < 10; call++) {
                        times.add(visitor.time(path.replace("ID", run.value()), "simulated0"));
                    }
                    Figures.print("GET " + path, Samples.of(times, time -> time));
                }
                Instant start = Instant.now();
                RunId again = Rig.request(sluice, "rerun", new RerunRequest(run, null));
                Figures.print("POST /api/v1/requests/rerun", Duration.between(start, Instant.now()));
                start = Instant.now();
                Rig.request(sluice, "cancel", new CancelRequest(again));
                Figures.print("POST /api/v1/requests/cancel", Duration.between(start, Instant.now()));
            }
        }
    }

    private static void time(Rig rig, RunningSluice sluice, String name, List<String> arguments)
            throws IOException, InterruptedException {
        Map<String, String> server =
                Map.of("SLUICE_SERVER", sluice.url().toString(), "SLUICE_TOKEN", sluice.localToken());
        List<Duration> times = new ArrayList<>();
        for (int call = 0; call < CALLS; call++) {
            Instant start = Instant.now();
            try (SluiceCommand command = new SluiceCommand(rig.folder, server, arguments)) {
                if (command.result().status() != 0) {
                    throw new IllegalStateException(arguments + " failed: " + command.output());
                }
            }
            times.add(Duration.between(start, Instant.now()));
        }
        Figures.print("sluice " + name, Samples.of(times, time -> time));
    }
}
