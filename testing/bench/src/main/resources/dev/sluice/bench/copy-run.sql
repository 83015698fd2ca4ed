-- Copies one run many times in the reporter's tables, 20 s apart and so within the default retention.
-- The cancelled and the scheduled runs are ten each, and the oldest: a list of those has to search all the history.
create temporary table copies as
select 'PREFIX' || lpad(n::text, 9, '0') as id,
    case when n > RUNS - 10 then 'rare/old' else 'acme/r' || n % 100 end as repository,
    md5(n::text) || '00000000' as sha,
    n % 1000 + 1 as pr,
    case when n % 7 = 0 then 'nightly' else 'ci' end as pipeline,
    'topic-' || n % 499 as branch,
    case when n > RUNS - 10 then 'schedule' else 'pull_request' end as trigger,
    case when n > RUNS - 10 then 'CANCELLED' when n % 9 = 0 then 'FAILED' else 'PASSED' end as state,
    now() - interval '1 hour' - n * interval '20 seconds' as created_at
from generate_series(RUNS, 1, -1) n;

insert into run
select made.*
from run original, copies, jsonb_populate_record(original, to_jsonb(copies) || jsonb_build_object(
    'trigger', upper(copies.trigger),
    'finished_at', copies.created_at + interval '5 minutes',
    'info', (original.info::jsonb || (to_jsonb(copies) - 'state' - 'created_at') || jsonb_build_object(
        'repository', (original.info::jsonb -> 'repository') || jsonb_build_object('name', copies.repository),
        'createdAt', to_char(copies.created_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')))::text)) made
where original.id = 'ORIGINAL';

do $$
declare
    target text;
begin
    foreach target in array array['cell', 'attempt', 'test_report', 'notable_test', 'artifact_bundle'] loop
        execute format($copy$
            with originals as materialized (select to_json(t)::text as fields from %1$I t where t::text like '%%ORIGINAL%%')
            insert into %1$I
            select made.*
            from copies, originals, json_populate_record(null::%1$I, replace(fields, 'ORIGINAL', copies.id)::json) made
            $copy$, target);
    end loop;
end
$$;
