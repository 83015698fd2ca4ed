package dev.sluice.cluster;

import dev.sluice.cluster.Transport.Shell;
import java.io.IOException;
import java.util.regex.Pattern;

/** The machine that the service runs on, as the service's user. */
final class LocalTransport implements Transport {
    /** Jobs inherit the helper's environment, and the service's own holds database and Kafka passwords. */
    private static final Pattern INHERITED = Pattern.compile("PATH|HOME|USER|LOGNAME|SHELL|LANG|LC_[A-Z]+|TZ|TMPDIR"
            + "|LD_LIBRARY_PATH|MODULEPATH|SLURM_CONF|SLURM_CONF_SERVER|(CUDA|ROCR|HIP)_VISIBLE_DEVICES");

    @Override
    public Shell open() {
        ProcessBuilder builder = new ProcessBuilder(BASH);
        builder.environment().keySet().removeIf(INHERITED.asMatchPredicate().negate());
        try {
            Process bash = builder.start();
            return new Shell(bash.getOutputStream(), bash.getInputStream(), bash.getErrorStream(), bash::destroy);
        } catch (IOException e) {
            throw new ClusterFailure(ClusterFailure.Kind.HELPER_FAILED, "cannot start bash: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {}
}
