create table attempt (
    id text primary key,
    created_at timestamptz not null,
    phase text not null,
    cluster text,
    login text,
    spec bytea,
    workspace text,
    control text,
    workspace_failure bytea,
    cancel_requested boolean not null,
    start_by timestamptz,
    cleanup_by timestamptz,
    job_name text not null,
    job_id text,
    relaunched boolean not null,
    started boolean not null,
    steps_started integer not null,
    signalled boolean not null,
    gone_at timestamptz,
    end_cause text,
    end_detail text,
    log_offset bigint not null,
    log_closed boolean not null
);

create index attempt_by_phase on attempt (login, phase, created_at);
create index attempt_by_cluster on attempt (cluster, phase);
