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

create table installation (id text primary key);
insert into installation select left(md5(gen_random_uuid()::text), 10);
