create table test_report (
    attempt text primary key,
    run text not null,
    cell integer not null,
    number integer not null,
    passed integer not null,
    failed integer not null,
    skipped integer not null,
    flaky integer not null
);
create index on test_report (run, cell);

-- The cases that a report calls failed or flaky.
create table notable_test (
    attempt text not null references test_report on delete cascade,
    position integer not null,
    failed boolean not null,
    -- A digest of its suite and name.
    key bigint not null,
    test text not null,
    primary key (attempt, position)
);

-- The keys of the cases that passed, sorted and cut into rows, so that one is found without reading all.
create table passed_tests (
    attempt text not null references test_report on delete cascade,
    lowest bigint not null,
    keys bigint[] not null,
    primary key (attempt, lowest)
);

create table artifact_bundle (
    attempt text primary key,
    run text not null,
    -- The key and length of its tar archive in the store.
    object text not null,
    length bigint not null,
    files integer not null,
    bytes bigint not null,
    problem text
);
create index on artifact_bundle (run);

create table artifact_file (
    attempt text not null,
    path text collate "C" not null,
    -- Where its bytes begin in the archive.
    start bigint not null,
    bytes bigint not null,
    link text,
    primary key (attempt, path)
);

create index on run (finished_at, id) where finished_at is not null;

create table removed_run (
    id text primary key,
    removed_at timestamptz not null default now(),
    in_store boolean not null default true
);
create index on removed_run (id) where in_store;

-- Runs of which something came before admission's word. With no unique key, nobody waits for another's insert.
create table stray_run (
    id text not null,
    heard_at timestamptz not null default now()
);
create index on stray_run (id);

-- A function, since the check must see what was committed while it waited for the lock.
create function keep_run(wanted text, lock_name text) returns boolean language plpgsql as $$
begin
    perform pg_advisory_xact_lock_shared(hashtextextended(lock_name, 0));
    if exists (select from run where id = wanted) then
        return true;
    end if;
    if exists (select from removed_run where id = wanted) then
        return false;
    end if;
    insert into stray_run (id) select wanted where not exists (select from stray_run where id = wanted);
    return true;
end
$$;
