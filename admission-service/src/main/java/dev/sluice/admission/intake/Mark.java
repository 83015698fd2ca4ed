package dev.sluice.admission.intake;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** What was last decided for one pipeline on an open pull request, so that no webhook decides it twice. */
@Entity
@Table(name = "marks")
class Mark extends PanacheEntityBase {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    long id;

    String repository;
    int pr;
    String path;
    String checkName;
    String sha;
    String base;

    @Enumerated(EnumType.STRING)
    PullRequestRules.Decision decision;

    void save(PullRequestIntake.Marked decided) {
        repository = decided.repository();
        pr = decided.pr();
        path = decided.path();
        checkName = decided.checkName();
        sha = decided.sha();
        base = decided.base();
        decision = decided.decision();
        persist();
    }
}
