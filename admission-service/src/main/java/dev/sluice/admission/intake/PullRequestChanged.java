package dev.sluice.admission.intake;

import dev.sluice.events.Repository;
import dev.sluice.events.Sha;

/**
 * A webhook's word that a pull request's head or state has changed. It may be late, so only GitHub's present answer is
 * acted on.
 *
 * @param head the head as the webhook had it
 */
public record PullRequestChanged(Repository repository, int number, Sha head, String actor) {}
