package dev.sluice.admission.trust;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.admission.source.Pipelines;
import dev.sluice.events.Trigger;
import dev.sluice.events.Trust;
import dev.sluice.pipeline.PipelineFile;
import dev.sluice.pipeline.trigger.Role;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
    private static Pipelines.Found file(String key, String head) {
        byte[] text = (head.replace("; ", "\n") + (head.contains("on:") ? "" : "\non: {manual: }")
                        + "\njobs: {a: {steps: [{run: x}]}}")
                .getBytes(UTF_8);
        return new Pipelines.Found(key, key + ".yml", text, PipelineFile.parse(key + ".yml", text));
    }

    private static Policy policy(String own, String officialKey, String official) {
        return Policy.of(file("gpu", own).valid().orElseThrow(), List.of(file(officialKey, official)));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a branch runs at once                        |                         | gpu   |                                              | BRANCH |        |
            a fork waits for a writer                    |                         | gpu   |                                              | FORK   |        | write
            an approved commit waits no more             |                         | gpu   |                                              | FORK   | WRITE  |
            an approval by too low a role does not count |                         | gpu   | forks: {role: admin}                         | FORK   | WRITE  | admin
            a commit cannot drop the gate                |                         | gpu   | approval: {role: maintain}                   | BRANCH |        | maintain each run
            nor evade it under another file name         | name: X                 | other | name: x; approval: {role: maintain}          | BRANCH |        | maintain each run
            another pipeline's gate does not hold        |                         | other | approval: {role: maintain}                   | BRANCH |        |
            a new pipeline's own gate holds              | approval: {role: admin} | other |                                              | BRANCH |        | admin each run
            the gate spares the triggers in except       |                         | gpu   | approval: {role: maintain, except: [manual]} | BRANCH |        |
            an approved commit still meets the gate      |                         | gpu   | approval: {role: triage}                     | FORK   | ADMIN  | triage each run
            the higher of fork and gate is needed        |                         | gpu   | approval: {role: triage}                     | FORK   |        | write each run
            rules that cannot be read need a maintainer  |                         | gpu   | aproval: {role: admin}                       | BRANCH |        | maintain each run
            """)
    void whatARunWaitsFor(
            String rule, String own, String key, String official, Trust trust, Role approved, String hold) {
        assertThat(policy(requireNonNullElse(own, ""), key, requireNonNullElse(official, ""))
                        .hold(Trigger.MANUAL, trust, Optional.ofNullable(approved))
                        .map(it -> it.role().word() + (it.perRun() ? " each run" : "")))
                .isEqualTo(Optional.ofNullable(hold));
    }

    @ParameterizedTest
    @CsvSource({"triage,gpu,triage,TRIAGE", "read,gpu,maintain,MAINTAIN", "read,other,read,WRITE"})
    void aCommitCannotLowerTheRoleOfItsCommand(String own, String key, String official, Role role) {
        String trigger = "on: {comment: {command: /gpu, role: %s}}";
        assertThat(policy(trigger.formatted(own), key, trigger.formatted(official))
                        .commentRole())
                .isEqualTo(role);
    }
}
