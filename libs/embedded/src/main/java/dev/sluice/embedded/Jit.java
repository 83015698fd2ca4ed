package dev.sluice.embedded;

import java.util.List;

/** Which of Java's compilers a JVM uses. The optimizing one adds seconds to a start. */
public enum Jit {
    QUICK,
    /** Only the optimizing compiler uses the processor's AES instructions, which make SSH 30 times as fast. */
    QUICK_WITH_CIPHERS;

    /**
     * For a service. Most of its code is called once or twice for each run, and Java would interpret that for a hundred runs.
     * It costs each service about half a second at its start, and 25 MB.
     */
    public static final List<String> SOON = List.of(
            "-XX:Tier3InvocationThreshold=8", "-XX:Tier3MinInvocationThreshold=4", "-XX:Tier0InvokeNotifyFreqLog=2");

    List<String> options() {
        return switch (this) {
            case QUICK -> List.of("-XX:TieredStopAtLevel=1");
            case QUICK_WITH_CIPHERS ->
                List.of(
                        // A hundred times the defaults, which only the loops of a large transfer reach.
                        "-XX:Tier4InvocationThreshold=500000",
                        "-XX:Tier4MinInvocationThreshold=60000",
                        "-XX:Tier4CompileThreshold=1500000",
                        "-XX:Tier4BackEdgeThreshold=4000000",
                        "-XX:CompileCommand=quiet",
                        "-XX:CompileCommand=CompileThresholdScaling,com.sun.crypto.provider.*::*,0.002",
                        "-XX:CompileCommand=CompileThresholdScaling,sun.security.provider.DigestBase::*,0.002",
                        // All other code then runs nearly as fast as the quick compiler's own.
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:-C1ProfileCalls",
                        "-XX:-C1ProfileVirtualCalls",
                        "-XX:-C1ProfileInlinedCalls",
                        "-XX:-C1ProfileBranches",
                        "-XX:-C1ProfileCheckcasts");
        };
    }
}
