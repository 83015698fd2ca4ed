package dev.sluice.admission.trust;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.sluice.admission.run.RunOrder;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.Sha;
import dev.sluice.events.Word;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who asked, who approved, and who was refused. Entries commit with what they tell of. */
@Singleton
public class Audit {
    private static final int PAGE = 200;
    private static final int MAX_DETAIL = 2_000;

    private final Clock clock;

    public enum Channel implements Word {
        GITHUB,
        REST,
        KAFKA;

        /** Declared again, since the OpenAPI generator does not see an inherited method. */
        @JsonValue
        @Override
        public String word() {
            return Word.super.word();
        }
    }

    public enum Deed implements Word {
        RUN,
        CANCEL,
        APPROVE,
        HELP,
        REFUSED;

        /** Declared again, since the OpenAPI generator does not see an inherited method. */
        @JsonValue
        @Override
        public String word() {
            return Word.super.word();
        }
    }

    /** What a deed concerns, as far as it is known. */
    public record Subject(Optional<String> repository, Optional<RunId> run, Optional<Sha> sha) {
        public static Subject of(RunOrder order) {
            return new Subject(
                    Optional.of(order.repository().name()),
                    Optional.of(order.id()),
                    Optional.of(order.event().sha()));
        }
    }

    public record Entry(
            long id,
            Instant at,
            String actor,
            Channel via,
            Deed deed,
            @Nullable String repository,
            @Nullable String run,
            @Nullable String sha,
            @Nullable String detail) {}

    Audit(Clock clock) {
        this.clock = clock;
    }

    public void record(Principal who, Deed deed, Subject subject, String detail) {
        AuditRow row = new AuditRow();
        row.at = clock.instant();
        row.actor = storable(who.name());
        row.via = who instanceof Principal.Person
                ? Channel.GITHUB
                : who instanceof Principal.Token ? Channel.REST : Channel.KAFKA;
        row.deed = deed;
        row.repository = subject.repository()
                .filter(Repository::isName)
                .map(name -> name.toLowerCase(Locale.ROOT))
                .orElse(null);
        row.run = subject.run().map(RunId::value).orElse(null);
        row.sha = subject.sha().map(Sha::value).orElse(null);
        row.detail = detail.isEmpty() ? null : storable(detail);
        row.persist();
    }

    /** How often the person has been answered with a comment in the last hour. */
    public long recentReplies(Principal.Person person) {
        return AuditRow.count(
                "actor = ?1 and via = GITHUB and deed in (REFUSED, HELP) and at > ?2",
                person.name(),
                clock.instant().minus(Duration.ofHours(1)));
    }

    /** A page of entries, newest first. */
    public List<Entry> before(long id, Optional<String> repository) {
        return repository
                .map(name -> AuditRow.<AuditRow>find("id < ?1 and repository = lower(?2) order by id desc", id, name))
                .orElseGet(() -> AuditRow.find("id < ?1 order by id desc", id))
                .page(0, PAGE)
                .stream()
                .map(row -> new Entry(
                        row.id, row.at, row.actor, row.via, row.deed, row.repository, row.run, row.sha, row.detail))
                .toList();
    }

    private static String storable(String text) {
        return text.substring(0, Math.min(text.length(), MAX_DETAIL)).replace('\0', '\uFFFD');
    }
}
