create table outbox (
    id bigint generated always as identity primary key,
    event_id text not null,
    topic text not null,
    key text not null,
    type text not null,
    time timestamptz not null,
    data bytea not null
);

create table inbox (
    id text primary key,
    received_at timestamptz not null default now()
);
create index on inbox using brin (received_at);

-- All before this offset has been handled.
create table bookmark (topic text, partition integer, next bigint not null, primary key (topic, partition));

-- The database knows all that its service had sent by known_at.
create table installation (id text primary key, known_at timestamptz not null default now());
insert into installation select left(md5(gen_random_uuid()::text), 10);

-- Each new owner of a cluster raises its epoch.
create table shard (name text primary key, epoch bigint not null);

-- The instances that serve shards, by the application name of their connections.
create table instance (name text primary key);
