package dev.sluice.faults;

import dev.sluice.embedded.Folders;
import dev.sluice.faults.check.Checker;
import dev.sluice.faults.check.Evidence;
import dev.sluice.faults.check.Violation;
import dev.sluice.faults.fault.FullDisk;
import dev.sluice.faults.fault.Scene;
import dev.sluice.faults.fault.Schedule;
import dev.sluice.faults.load.Load;
import dev.sluice.faults.rig.Rig;
import dev.sluice.faults.witness.Witness;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Runs the load and the faults, lets Sluice settle, and prints what the checker has against it. */
public final class Suite {
    private static final Duration BETWEEN_RUNS = Duration.ofMillis(700);
    private static final Duration TURN = Duration.ofMillis(100);
    /** Faults of different targets overlap, up to this many. */
    private static final int FAULTS_AT_ONCE = 3;
    /** A lost webhook takes up to two minutes to be fetched, and a missing result 90 s to be given up. */
    private static final Duration SETTLING = Duration.ofMinutes(4);
    /** A helper outlives its channel by a minute at most. */
    private static final Duration HELPERS_END = Duration.ofSeconds(70);

    private Suite() {}

    public static void main(String[] arguments) {
        Options options;
        try {
            options = Options.parse(List.of(arguments));
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n" + Options.USAGE);
            System.exit(2);
            return;
        }
        // The lab and the stand-in have threads of their own, which would keep a program alive that had failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace(System.err);
            System.exit(3);
        });
        try {
            System.exit(keepsItsPromises(options) ? 0 : 1);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("the suite could not be carried out", e);
        }
    }

    private static boolean keepsItsPromises(Options options) throws IOException, InterruptedException {
        List<Violation> violations = new ArrayList<>();
        Rig rig = new Rig(options.chosen().values().stream().anyMatch(FullDisk.class::isInstance), options.twins());
        try (rig) {
            System.out.println("Sluice's data is in " + rig.data + ", and the lab in " + rig.lab);
            Load load = new Load(rig, options.seed());
            Scene scene = new Scene(rig);
            try (Witness witness = new Witness(rig, load);
                    Schedule schedule = new Schedule(scene, options.chosen(), options.seed())) {
                play(options, load, schedule);
                settle(load, witness, scene);
                Evidence evidence = witness.gather(scene.harm(), true);
                violations.addAll(Checker.violations(evidence));
                rig.stopSluice();
                violations.addAll(survivors(witness));
                violations.forEach(violation -> System.out.println("VIOLATION " + violation));
                Summary.print(options, evidence, scene.recoveries(), violations.size());
            }
            if (!violations.isEmpty()) {
                rig.keepLab();
                System.out.println("The evidence is in " + rig.folder);
            }
        }
        if (violations.isEmpty()) {
            Folders.delete(rig.folder);
        }
        return violations.isEmpty();
    }

    /** Keeps runs and faults in step, so that neither is used up before the other. */
    private static void play(Options options, Load load, Schedule schedule) throws InterruptedException {
        int runs = 0;
        Instant nextRun = Instant.now();
        while (runs < options.runs() || schedule.ended() < options.faults()) {
            int due =
                    runs == options.runs() ? options.faults() : (int) ((long) runs * options.faults() / options.runs());
            schedule.advanceTo(due);
            if (runs < options.runs() && Instant.now().isAfter(nextRun)) {
                runs++;
                // While faults queue up the load slows down, but it never stops.
                nextRun =
                        Instant.now().plus(BETWEEN_RUNS.multipliedBy(due - schedule.ended() > FAULTS_AT_ONCE ? 3 : 1));
            }
            load.advanceTo(runs);
            Thread.sleep(TURN.toMillis());
        }
    }

    private static void settle(Load load, Witness witness, Scene scene) throws IOException, InterruptedException {
        Instant latest = Instant.now().plus(SETTLING);
        while (Instant.now().isBefore(latest)) {
            for (int turn = 0; turn < 80; turn++) {
                load.advanceTo(0);
                Thread.sleep(TURN.toMillis());
            }
            List<Violation> found = Checker.violations(witness.gather(scene.harm(), false));
            List<Violation> open = found.stream()
                    .filter(violation -> violation.rule().mayHeal())
                    .toList();
            if (open.isEmpty() && !load.hasSequels()) {
                return;
            }
            System.out.println("Waiting for " + open.size() + " things, such as "
                    + open.stream().limit(3).toList());
        }
    }

    private static List<Violation> survivors(Witness witness) throws InterruptedException {
        Instant latest = Instant.now().plus(HELPERS_END);
        while (!witness.processes().isEmpty() && Instant.now().isBefore(latest)) {
            Thread.sleep(500);
        }
        return witness.processes().stream()
                .map(process -> new Violation(Violation.Rule.LEFT_BEHIND, "after the stop, " + process))
                .toList();
    }
}
