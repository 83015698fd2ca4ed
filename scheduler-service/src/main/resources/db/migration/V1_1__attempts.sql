create table attempt (
    id text primary key,
    created_at timestamptz not null,
    phase text not null,
    cluster text,
    login text,
    spec bytea,
    workspace bytea,
    workspace_verdict bytea,
    cancel_requested boolean not null,
    cancel_sent boolean not null,
    repository text,
    shape text,
    lane text,
    ready_at timestamptz,
    tries integer not null,
    avoiding boolean not null,
    pending_reason text,
    expected_start timestamptz,
    hopeless text,
    start_by timestamptz,
    cleanup_by timestamptz,
    job_name text not null,
    job_id text,
    relaunched boolean not null,
    started boolean not null,
    steps_started integer not null,
    nodes text,
    record_at timestamptz,
    gone_at timestamptz,
    end_cause text,
    end_detail text,
    log_offset bigint not null,
    log_closed boolean not null
);

create index attempt_by_phase on attempt (login, phase, created_at);
create index attempt_by_cluster on attempt (cluster, phase);
create index attempt_in_preparation on attempt (shape) where phase = 'WAITING';
