package dev.sluice.reporter.publish;

import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.enterprise.context.ApplicationScoped;

@ApplicationScoped
class SentComments implements PanacheRepositoryBase<SentComment, String> {}
