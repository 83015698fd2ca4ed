create table deliveries (
    id text primary key,
    event text not null,
    received_at timestamptz not null,
    request bytea
);
create index on deliveries (received_at) where request is not null;
create index on deliveries using brin (received_at);

create table runs (
    id text primary key,
    ordinal bigint generated always as identity,
    repository text not null,
    pipeline text not null,
    pr integer,
    sha text not null,
    state text not null,
    progress bytea not null,
    due_at timestamptz
);
create index on runs (repository, pr, pipeline, ordinal);
create index on runs (due_at) where due_at is not null;

create table plans (
    run text primary key references runs on delete cascade deferrable initially deferred,
    plan bytea not null
);
