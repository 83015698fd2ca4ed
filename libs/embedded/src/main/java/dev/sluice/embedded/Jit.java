package dev.sluice.embedded;

import java.util.List;

/** Which of Java's compilers a JVM uses. The optimizing one adds seconds to a start. */
public enum Jit {
    QUICK,
    /** Only the optimizing compiler uses the processor's AES instructions, which make SSH 30 times as fast. */
    QUICK_WITH_CIPHERS;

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
