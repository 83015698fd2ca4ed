-- Seals the copy of a job's secrets that stays on the cluster until its log is sent. It is of no use by itself.
create table sealing_key (bytes bytea not null);

insert into sealing_key values (sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())));
