package dev.sluice.faults.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.faults.check.Violation.Rule;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Nothing is left behind or leaked, and nothing of anybody else's is touched. */
final class Tidiness {
    private Tidiness() {}

    static List<Violation> check(Evidence evidence) {
        List<Violation> found = new ArrayList<>();
        Evidence.Slurm slurm = evidence.slurm();
        Evidence.Leftovers leftovers = evidence.leftovers();
        slurm.queue().stream()
                .filter(job -> !slurm.bystanders().contains(job))
                .forEach(job -> found.add(new Violation(Rule.LEFT_BEHIND, job.toString())));
        Stream.of(leftovers.processes(), leftovers.files(), leftovers.leases())
                .flatMap(List::stream)
                .forEach(thing -> found.add(new Violation(Rule.LEFT_BEHIND, thing)));
        slurm.bystanders().stream()
                .filter(job -> !slurm.queue().contains(job))
                .forEach(job -> found.add(new Violation(Rule.BYSTANDER_TOUCHED, job.toString())));
        leftovers.missing().forEach(file -> found.add(new Violation(Rule.BYSTANDER_TOUCHED, file)));
        // PostgreSQL shows bytes in hex.
        String hex = HexFormat.of().formatHex(evidence.secret().getBytes(UTF_8));
        Stream.of(
                        evidence.places().stream(),
                        evidence.logs().stream()
                                .map(log -> new Evidence.Place("the log of " + log.attempt(), log.text())),
                        evidence.checks().stream()
                                .map(check -> new Evidence.Place("check " + check.id(), check.toString())),
                        evidence.comments().stream()
                                .map(comment -> new Evidence.Place("comment " + comment.id(), comment.body())))
                .flatMap(Function.identity())
                .filter(place ->
                        place.text().contains(evidence.secret()) || place.text().contains(hex))
                .forEach(place -> found.add(new Violation(Rule.SECRET_LEAKED, "in " + place.name())));
        return found;
    }
}
