package dev.sluice.reporter.history;

import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.enterprise.context.ApplicationScoped;

@ApplicationScoped
class RunRows implements PanacheRepositoryBase<RunRow, String> {}
