create table toolchain_entry (
    id text primary key,
    login text not null,
    repository text not null,
    trust text not null,
    key text not null,
    making bytea not null,
    state text not null,
    builder text,
    superseded boolean not null default false,
    bytes bigint not null default 0,
    last_use timestamptz not null
);
create unique index on toolchain_entry (login, key, trust) where state <> 'RETIRED';
create index on toolchain_entry (repository);

-- All that belongs to a run goes with this row, once it has expired.
create table toolchain_run (
    run text primary key,
    ended boolean not null default false,
    expires_at timestamptz not null
);

create table toolchain_attempt (
    attempt text primary key,
    run text not null references toolchain_run on delete cascade,
    -- Both are set once it has asked for its toolchains.
    login text,
    repository text,
    awaits text[] not null default '{}',
    passed boolean not null default false,
    collected boolean not null default false,
    since timestamptz not null
);
create index on toolchain_attempt (run);
create index on toolchain_attempt (login) where awaits <> '{}';

create table toolchain_lease (
    run text references toolchain_run on delete cascade,
    entry text references toolchain_entry on delete cascade,
    primary key (run, entry)
);
create index on toolchain_lease (entry);

create table toolchain_pin (
    run text references toolchain_run on delete cascade,
    name text,
    release bytea not null,
    primary key (run, name)
);

-- How a toolchain fared on a login: for the whole run if attempt is empty, and well if there is no fault.
create table toolchain_finding (
    run text references toolchain_run on delete cascade,
    login text,
    name text,
    attempt text,
    fault text,
    primary key (run, login, name, attempt)
);
