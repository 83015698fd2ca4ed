create table log (
    -- The attempt's id, with .provision after it for its provisioning log.
    name text primary key,
    run text not null,
    created_at timestamptz not null default now(),
    -- The end of the furthest chunk, and of the last one; until that comes, the limit for any log.
    reach bigint not null,
    final_length bigint not null,
    -- The tally of the bytes up to the first gap.
    length bigint not null default 0,
    line bigint not null default 1,
    line_start bigint not null default 0,
    head bytea not null default '',
    controls bigint not null default 0,
    headings integer not null default 0,
    complete boolean not null default false,
    -- Whether the store has the bytes instead of log_piece.
    moved boolean not null default false
);
create index on log (run);
create index on log (created_at);
create index on log (name) where complete and not moved and length > 262144;

-- A log's bytes, with no gap or overlap.
create table log_piece (
    log text not null references log on delete cascade,
    start bigint not null,
    bytes bytea not null,
    primary key (log, start)
);
-- Large logs only pass through, and compression would hold up their consumer.
alter table log_piece alter bytes set storage external;

-- Chunks that came before their turn.
create table log_early (
    log text not null references log on delete cascade,
    start bigint not null,
    bytes bytea not null,
    primary key (log, start)
);

-- Where lines start: one in each 64 kB, and each that looks like a step's heading.
create table log_mark (
    log text not null references log on delete cascade,
    line bigint not null,
    start bigint not null,
    heading text,
    primary key (log, line)
);

-- An attempt that went wrong. Its excerpt is null until its log is complete and has been read.
create table log_excerpt (
    attempt text primary key,
    run text not null,
    created_at timestamptz not null default now(),
    excerpt text
);
create index on log_excerpt (run);
create index on log_excerpt (attempt) where excerpt is null;
