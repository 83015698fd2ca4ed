package dev.sluice.reporter.publish;

import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;

@ApplicationScoped
class DueReplies implements PanacheRepositoryBase<DueReply, String> {
    List<DueReply.Key> keys() {
        return listAll().stream().map(DueReply::key).toList();
    }
}
