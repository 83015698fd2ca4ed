-- How far GitHub has been told of each run.
create table report (
    run text primary key,
    installation bigint,
    created_at timestamptz not null default now(),
    -- The report is due while changes is ahead of reported, and again at next_at.
    changes bigint not null default 1,
    reported bigint not null default 0,
    next_at timestamptz,
    has_results boolean not null default false,
    writes integer not null default 0,
    -- Rounds in a row that GitHub refused, or in which it asked for patience.
    failures integer not null default 0,
    refused boolean not null default false,
    not_before timestamptz
);
create index on report (run) where installation is not null and (changes > reported or next_at is not null);
-- Retention spares these runs.
create view due_report as
    select * from report where installation is not null and (changes > reported or next_at is not null);

create table sent_check (
    external_id text primary key,
    run text not null,
    github_id bigint not null,
    digest text,
    verdict text not null,
    phase text not null,
    written_at timestamptz not null,
    extras integer not null
);
create index on sent_check (run);

create table sent_comment (
    thread text primary key,
    github_id bigint not null,
    digest text,
    verdict text not null,
    phase text not null,
    written_at timestamptz not null,
    extras integer not null
);
-- A verdict starts with the run that the comment shows.
create index on sent_comment (split_part(verdict, ' ', 1));

-- Answers to comments and clicks that have not been posted yet.
create table due_reply (
    id text primary key,
    repository text not null,
    installation bigint not null,
    pr integer not null,
    text text not null,
    failures integer not null,
    not_before timestamptz
);
