-- How much of each provisioning log has been sent. The text itself is the reporter's to keep.
create table provision_log (
    attempt text primary key,
    length integer not null,
    closed boolean not null,
    created_at timestamptz not null
);
