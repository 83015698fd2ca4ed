package dev.sluice.reporter.publish;

import static java.util.stream.Collectors.toMap;

import dev.sluice.events.RunId;
import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Map;

@ApplicationScoped
class SentChecks implements PanacheRepositoryBase<SentCheck, String> {
    Map<String, SentCheck> byExternalId(RunId run) {
        return list("run", run.value()).stream().collect(toMap(SentCheck::externalId, check -> check));
    }
}
