create table cluster_login (
    login text primary key,
    problem text,
    heard_at timestamptz,
    trees bytea,
    listed_at timestamptz
);
