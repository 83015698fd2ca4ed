create table workspace (
    attempt text primary key,
    stage text not null,
    cluster text,
    spec bytea,
    problem text,
    retryable boolean not null,
    failing_since timestamptz,
    due_at timestamptz not null,
    changed_at timestamptz not null
);
create index on workspace (stage, cluster);
