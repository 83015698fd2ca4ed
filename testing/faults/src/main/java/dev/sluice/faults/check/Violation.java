package dev.sluice.faults.check;

public record Violation(Rule rule, String detail) {
    public enum Rule {
        NO_FINAL_CHECK(true),
        FALSE_GREEN(false),
        WRONG_VERDICT(false),
        CHANGED_VERDICT(false),
        UNREPORTED_RECORD(true),
        STRAY_DEAD_LETTER(false),
        RAN_TWICE(false),
        ATTEMPTS_OVERLAP(false),
        GROUP_OVERLAPS(false),
        LEFT_BEHIND(true),
        BYSTANDER_TOUCHED(false),
        SECRET_LEAKED(false),
        DUPLICATE_CHECK(false),
        DUPLICATE_COMMENT(false),
        NO_FINAL_COMMENT(true),
        LOG_INCOMPLETE(true),
        LOG_DAMAGED(false);

        private final boolean mayHeal;

        Rule(boolean mayHeal) {
            this.mayHeal = mayHeal;
        }

        /** Whether it is also what work in progress looks like. */
        public boolean mayHeal() {
            return mayHeal;
        }
    }

    @Override
    public String toString() {
        return rule + ": " + detail;
    }
}
