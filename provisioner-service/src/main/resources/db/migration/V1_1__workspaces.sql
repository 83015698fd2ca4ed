create table workspace (
    attempt text primary key,
    run text not null,
    stage text not null,
    cluster text,
    shared boolean not null,
    spec bytea,
    ready bytea,
    held_for text,
    problem text,
    verdict text,
    retryable boolean not null,
    job_failed boolean not null,
    run_over boolean not null,
    lapsed boolean not null,
    leased_until timestamptz not null,
    failing_since timestamptz,
    due_at timestamptz not null,
    changed_at timestamptz not null
);
create index on workspace (stage, cluster);
create index on workspace (run);
