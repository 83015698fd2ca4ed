package dev.sluice.settings;

import dev.sluice.slurm.SbatchOption;
import dev.sluice.slurm.SlurmOptions;
import dev.sluice.slurm.SlurmTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a cluster's operator lets a job ask for.
 *
 * @param names the values that an option may have; an option with no entry may have any
 */
public record Allowance(Map<Listed, List<String>> names, Optional<Integer> maxNodes, Optional<Duration> maxTime) {
    public static final Allowance ANY = new Allowance(Map.of(), Optional.empty(), Optional.empty());

    public enum Listed {
        PARTITIONS("partitions", SbatchOption.PARTITION),
        ACCOUNTS("accounts", SbatchOption.ACCOUNT),
        QOS("qos", SbatchOption.QOS),
        RESERVATIONS("reservations", SbatchOption.RESERVATION);

        final String key;
        final SbatchOption option;

        Listed(String key, SbatchOption option) {
            this.key = key;
            this.option = option;
        }
    }

    /** Its message starts with the key under allow. */
    static final class Exceeded extends RuntimeException {
        private static final long serialVersionUID = 1;

        Exceeded(String message) {
            super(message);
        }
    }

    void checkTime(Duration timeLimit) {
        if (maxTime.isPresent() && timeLimit.compareTo(maxTime.get()) > 0) {
            throw new Exceeded("max-time is " + SlurmTime.format(maxTime.get()) + ", but the job's time limit is "
                    + SlurmTime.format(timeLimit));
        }
    }

    SlurmOptions confine(SlurmOptions options, SlurmOptions defaults) {
        new TreeMap<>(names).forEach((listed, allowed) -> check(listed, allowed, options, defaults));
        return maxNodes.map(max -> NodeCount.within(max, options)).orElse(options);
    }

    private static void check(Listed listed, List<String> allowed, SlurmOptions options, SlurmOptions defaults) {
        String rule = listed.key + " is " + allowed + ", but slurm." + listed.option.longName();
        Optional<String> value = options.get(listed.option);
        // Left to Slurm, a job gets some partition, account and QOS, which may be any. It gets no reservation.
        boolean needed =
                listed == Listed.RESERVATIONS ? defaults.get(listed.option).isPresent() : !allowed.isEmpty();
        if (value.isEmpty() && needed) {
            throw new Exceeded(rule + " is not set");
        }
        for (String item : value.map(text -> List.of(text.split(",", -1))).orElse(List.of())) {
            if (!allowed.contains(item)) {
                throw new Exceeded(rule + " names '" + item + "'");
            }
        }
    }
}
