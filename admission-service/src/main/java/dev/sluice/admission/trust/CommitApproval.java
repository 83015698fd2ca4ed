package dev.sluice.admission.trust;

import dev.sluice.events.Repository;
import dev.sluice.events.Sha;
import dev.sluice.pipeline.trigger.Role;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.Comparator;
import java.util.Optional;

/** Somebody's word that one commit of a fork's pull request may run. Read and written under the pull request's lock. */
@Entity
@Table(name = "commit_approvals")
public class CommitApproval extends PanacheEntityBase {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    long id;

    String repository;
    int pr;
    String sha;

    @Enumerated(EnumType.STRING)
    Role role;

    public static void grant(Repository repository, int pr, Sha commit, Role role) {
        CommitApproval approval = new CommitApproval();
        approval.repository = repository.key();
        approval.pr = pr;
        approval.sha = commit.value();
        approval.role = role;
        approval.persist();
    }

    public static Optional<Role> highest(Repository repository, int pr, Sha commit) {
        return CommitApproval.<CommitApproval>list(
                        "repository = ?1 and pr = ?2 and sha = ?3", repository.key(), pr, commit.value())
                .stream()
                .map(approval -> approval.role)
                .max(Comparator.naturalOrder());
    }

    public static void voidAll(Repository repository, int pr, Optional<Sha> except) {
        delete(
                "repository = ?1 and pr = ?2 and sha <> ?3",
                repository.key(),
                pr,
                except.map(Sha::value).orElse(""));
    }
}
