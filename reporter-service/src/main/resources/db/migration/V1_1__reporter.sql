-- Topics interleave in any order, so no table refers to another by a foreign key.

create table run (
    id text primary key,
    -- In lower case, to search by. The info has GitHub's spelling.
    repository text not null,
    sha text not null,
    pr integer,
    pipeline text not null,
    branch text,
    trigger text not null,
    created_at timestamptz not null,
    info text not null,
    version bigint not null,
    state text not null,
    reason text,
    approval_role text,
    faults text not null,
    finished_at timestamptz
);
create index on run (repository, created_at, id);
create index on run (sha text_pattern_ops);

create table cell (
    run text not null,
    position integer not null,
    version bigint not null,
    job text not null,
    name text not null,
    state text not null,
    reason text,
    attempts integer not null,
    cluster text,
    blocks boolean not null,
    primary key (run, position)
);

create table attempt (
    id text primary key,
    run text not null,
    cluster text,
    slurm_job text,
    nodes text,
    verdict text,
    reason text,
    pending_reason text,
    expected_start timestamptz,
    pending_at timestamptz,
    toolchains text,
    steps text,
    command text,
    failed_step integer,
    collected boolean not null default false,
    summary text,
    has_summary boolean not null default false,
    requested_at timestamptz,
    queued_at timestamptz,
    started_at timestamptz,
    finished_at timestamptz
);
create index on attempt (run);
