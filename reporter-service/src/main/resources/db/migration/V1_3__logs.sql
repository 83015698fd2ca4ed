-- An attempt that went wrong. Its excerpt is null until its log is complete and has been read.
create table log_excerpt (
    attempt text primary key,
    run text not null,
    excerpt text
);
create index on log_excerpt (run);
