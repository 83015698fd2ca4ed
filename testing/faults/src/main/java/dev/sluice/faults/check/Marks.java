package dev.sluice.faults.check;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads what work.sh writes: a file for each commit, with a line for each mark. */
public final class Marks {
    static final int LINES_IN_A_TICK = 10;

    private Marks() {}

    public static List<Execution> parse(String sha, String text) {
        Map<List<String>, Execution> byProcess = new LinkedHashMap<>();
        // The last line may be half written.
        text.substring(0, text.lastIndexOf('\n') + 1).lines().forEach(line -> {
            List<String> fields = List.of(line.split("\t", -1));
            List<String> process = fields.subList(0, 6);
            Instant at = Instant.EPOCH.plus(Long.parseLong(fields.get(6)), ChronoUnit.MICROS);
            Execution before = byProcess.get(process);
            Execution.End end = switch (fields.get(8)) {
                case "passed" -> Execution.End.PASSED;
                case "failed" -> Execution.End.FAILED;
                default -> Execution.End.NONE;
            };
            byProcess.put(
                    process,
                    new Execution(
                            sha,
                            fields.get(0),
                            fields.get(1),
                            Integer.parseInt(fields.get(2)),
                            fields.get(3),
                            fields.get(4),
                            before == null ? at : before.start(),
                            at,
                            Integer.parseInt(fields.get(7)),
                            end));
        });
        return List.copyOf(byProcess.values());
    }
}
