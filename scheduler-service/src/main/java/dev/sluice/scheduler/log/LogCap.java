package dev.sluice.scheduler.log;

import java.util.regex.Pattern;

/** How much of an attempt's output is kept. The job script cuts it, and the scheduler reads no further. */
public record LogCap(long headBytes, long tailBytes) {
    /** Head and tail leave room for the line between them, and for what Slurm writes itself. */
    public static final LogCap STANDARD = new LogCap(89_900_000, 10_000_000);

    public static final long MAX_BYTES = 100_000_000;

    /** What job-log.sh puts between head and tail. */
    public static final Pattern CUT = Pattern.compile("\n==> \\d{1,19} bytes of output are left out here\n");

    public static final int MAX_CUT_BYTES = 64;
}
