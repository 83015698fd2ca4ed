package dev.sluice.reporter.publish;

import static java.util.stream.Collectors.toMap;

import dev.sluice.events.RunId;
import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Map;

@ApplicationScoped
class SentChecks implements PanacheRepositoryBase<SentCheck, String> {
    Map<String, SentCheck> byExternalId(RunId run) {
        return list("run", run.value()).stream().collect(toMap(SentCheck::externalId, check -> check));
    }

    boolean anyNamed(String name, List<RunId> runs) {
        return !runs.isEmpty()
                && count(
                                "name = ?1 and run in ?2",
                                name,
                                runs.stream().map(RunId::value).toList())
                        > 0;
    }
}
