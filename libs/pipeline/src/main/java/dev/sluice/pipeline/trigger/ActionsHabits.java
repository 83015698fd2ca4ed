package dev.sluice.pipeline.trigger;

import dev.sluice.yaml.Fields;
import java.util.Map;
import java.util.Optional;

/** What to say of the triggers that GitHub Actions has and Sluice does not. */
final class ActionsHabits {
    private static final String PREFIX = "is from GitHub Actions; ";
    private static final Map<String, String> INSTEAD = Map.of(
            "workflow_dispatch", "write 'manual', and declare inputs at the top of the file",
            "repository_dispatch", "write 'manual', which takes requests by REST and Kafka",
            "pull_request_target", "write 'pull_request'; a fork's code runs once it is approved",
            "issue_comment", "write 'comment', with a 'command' such as /gpu test",
            "pull_request_review_comment", "write 'comment', with a 'command' such as /gpu test",
            "release", "write 'push' with 'tags'",
            "workflow_run", "put the jobs in one pipeline, and order them with 'needs'",
            "workflow_call", "pipelines do not call each other, so share steps through a script");

    private ActionsHabits() {}

    static Optional<String> ofTrigger(String name) {
        return Optional.ofNullable(INSTEAD.get(name)).map(advice -> PREFIX + advice);
    }

    static void refuseTriggers(Fields on) {
        INSTEAD.forEach((name, advice) -> on.refuse(name, PREFIX + advice));
    }

    static void refuseTypes(Fields trigger) {
        trigger.refuse(
                "types",
                PREFIX
                        + "leave it out, as Sluice runs when there is something new to test (pull_request also has 'label' and 'drafts')");
    }
}
