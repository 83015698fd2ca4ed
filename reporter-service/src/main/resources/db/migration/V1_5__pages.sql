-- Signs links and sessions. Two random UUIDs hold 244 bits from the server's strong generator.
create table signing_key (
    bytes bytea primary key
);
insert into signing_key values (uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));
