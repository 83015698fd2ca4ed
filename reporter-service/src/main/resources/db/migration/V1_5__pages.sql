-- Signs links and sessions. Two random UUIDs hold 244 bits from the server's strong generator.
create table signing_key (
    bytes bytea primary key
);
insert into signing_key values (uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));

-- For RunSearch, which says how they are used.
create index run_newest on run (created_at, id) include (repository, pipeline, state, branch, trigger, pr);
create index on run (split_part(repository, '/', 1), created_at, id);
create index on run (pipeline, created_at, id);
create index on run (state, created_at, id);
create index on run (branch, created_at, id);
create index on run (trigger, created_at, id);
create index on run (pr, created_at, id);

-- The clusters' queues.
create index on cell (run) where state in ('QUEUED', 'RUNNING');
