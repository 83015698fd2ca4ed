package dev.sluice.pipeline.trigger;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TriggersSectionTest {
    private static final String ALL = """

              pull_request: {branches: [main], paths: [src/**], label: gpu, drafts: false, inputs: {a: 1}}
              comment: {command: /gpu test, role: triage, inputs: {a: 2}}
              push: {tags: ["v*"], inputs: {a: 3}}
              merge_group: {branches-ignore: old, inputs: {a: 4}}
              schedule: [{cron: " 0  2 * * *", timezone: Europe/Berlin, inputs: {a: 5}}, {cron: 0 3 * * *}]
              manual: {inputs: {a: 3.10}}
            """;

    @Test
    void everyTriggerIsReadWithItsOptions() {
        Triggers on = On.valid(ALL);

        OnPullRequest pull = on.pullRequest().orElseThrow();
        assertThat(List.of(
                        pull.takesBase("main"),
                        pull.takesBase("old"),
                        pull.drafts(),
                        pull.paths().isSet()))
                .containsExactly(true, false, false, true);
        assertThat(pull.label()).contains("gpu");
        assertThat(pull.inputs()).isEqualTo(Map.of("a", "1"));
        assertThat(on.comment()).contains(new OnComment("/gpu test", Role.TRIAGE, Map.of("a", "2")));
        assertThat(on.push().orElseThrow().inputs()).isEqualTo(Map.of("a", "3"));
        assertThat(on.mergeGroup().orElseThrow().takesBase("old")).isFalse();
        assertThat(on.mergeGroup().orElseThrow().takesBase("main")).isTrue();
        assertThat(on.schedule())
                .containsExactly(
                        new OnSchedule("0 2 * * *", ZoneId.of("Europe/Berlin"), Map.of("a", "5")),
                        new OnSchedule("0 3 * * *", ZoneId.of("UTC"), Map.of()));
        assertThat(on.manual()).contains(new OnManual(Map.of("a", "3.10")));
    }

    @Test
    void twoReadingsOfOneTextAreEqual() {
        assertThat(On.valid(ALL))
                .isEqualTo(On.valid(ALL))
                .hasSameHashCodeAs(On.valid(ALL))
                .isNotEqualTo(On.valid(ALL.replace("src/**", "src/*")));
    }

    @Test
    void aNameAloneIsTheTriggerWithItsDefaults() {
        assertThat(On.valid("push")).isEqualTo(On.valid("{push:}")).isNotEqualTo(Triggers.NONE);
        assertThat(On.valid("[pull_request, merge_group, manual]"))
                .isEqualTo(On.valid("{pull_request:, merge_group: {}, manual:}"));
        assertThat(On.valid("{comment: {command: /go}}").comment().orElseThrow().role())
                .isEqualTo(Role.WRITE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                        | f:1:5: on: name at least one of
            []                                        | name at least one of
            [push, pull-request]                      | f:1:12: on[1]: unknown trigger 'pull-request'; did you mean 'pull_request'?
            {psuh:}                                   | did you mean 'push'?
            workflow_dispatch                         | write 'manual'
            {workflow_dispatch:}                      | write 'manual'
            {pull_request_target:}                    | write 'pull_request'
            {issue_comment: {types: [created]}}       | write 'comment'
            {pull_request: {types: [opened]}}         | 'types' is from GitHub Actions
            comment                                   | needs a command
            schedule                                  | needs a time
            {comment:}                                | 'command' is missing
            {comment: {command: test}}                | starts with /
            {comment: {command: /sluice run}}         | not with /sluice
            {comment: {command: '/go '}}              | starts with /
            {comment: {command: /go, role: owner}}    | expected one of read, triage, write, maintain, admin
            {pull_request: {tags: v1}}                | unknown key 'tags'
            {push: {paths: a, paths-ignore: b}}       | cannot stand beside 'paths'
            {push: {paths: []}}                       | this list is empty
            {push: {paths: ['!a']}}                   | nothing matches
            {push: {paths: ['']}}                     | this pattern is empty
            {push: {paths: [./src/**]}}               | leave out the leading
            {push: {paths: [src/]}}                   | write 'src/**'
            {push: {paths: ['*.{c,h}']}}              | one pattern for each
            {push: {paths: [c++/**]}}                 | write \\+ for the sign
            {push: {paths: ['?a']}}                   | the one character before it
            {push: {paths: ['[a']}}                   | between [ and ]
            {push: {paths: ['[z-a]']}}                | between [ and ]
            {push: {paths: ['a\\']}}                  | cannot end in
            {push: {branches: refs/heads/main}}       | without refs/heads/
            {schedule:}                               | expected a list such as
            {schedule: {cron: 0 2 * * *}}             | expected a list such as
            {schedule: [{cron: '@daily'}]}            | five fields
            {schedule: [{cron: 0 0 2 * * *}]}         | five fields
            {schedule: [{cron: 60 2 * * *}]}          | is not a cron expression
            {schedule: [{cron: '*/0 2 * * *'}]}       | is not a cron expression
            {schedule: [{cron: '*/L 2 * * *'}]}       | expected a small number, not "L"
            {schedule: [{cron: 0 22-2 * * *}]}        | is not a cron expression
            {schedule: [{cron: 0 2 L * *}]}           | is not a cron expression
            {schedule: [{cron: 0 2 * * FUN}]}         | is not a cron expression
            {schedule: [{cron: 0 0 30 2 *}]}          | never fires
            {schedule: [{cron: '0 0 31 4,6 *'}]}      | never fires
            {schedule: [{cron: 0 2 * * *, timezone: Europe/Berln}]} | did you mean 'Europe/Berlin'?
            {schedule: [{cron: 0 2 * * *, timezone: PST}]}          | such as UTC or Europe/Berlin
            {schedule: [{cron: 0 2 * * *}, {cron: 0 2 * * *}]}      | given twice
            """)
    void aMistakeIsOneFaultThatSaysWhatToWrite(String yaml, String message) {
        assertThat(On.faults(yaml)).singleElement().asString().contains(message);
    }

    @Test
    void limitsAreRefusedByName() {
        assertThat(On.faults("{push: {paths: [" + "a,".repeat(201) + "], tags: " + "a".repeat(256) + "}, schedule: ["
                        + "{cron: 0 2 * * *},".repeat(21) + "]}"))
                .satisfiesExactly(
                        fault -> assertThat(fault).contains("more patterns than the limit of 200"),
                        fault -> assertThat(fault).contains("at most 255 characters"),
                        fault -> assertThat(fault).contains("more schedules than the limit of 20"));
    }
}
