-- Memory is measured by the kernel, which also sees any that PostgreSQL does not know of.
CREATE FUNCTION pg_temp.kilobytes(field text) RETURNS bigint
    RETURN substring(pg_read_file('/proc/self/status') FROM field || ':\s*(\d+)')::bigint;
CREATE FUNCTION pg_temp.run(query text) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
BEGIN
    EXECUTE 'EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) ' || query INTO plan;
    RETURN plan -> 0 -> 'Plan';
END $$;
SET jit = off;
SET enable_sort = off;
SET hash_mem_multiplier = 1;
SET work_mem = '8MB';

-- The rows take turns among the groups, so that every group starts before any has grown.
-- The server takes memory in blocks, and passes work_mem by a few percent even for count(*).
CREATE FUNCTION pg_temp.aggregate(call text, groups int, keys int,
    OUT strategy text, OUT spilled bool, OUT within_work_mem bool, OUT process_within_twice bool)
LANGUAGE plpgsql AS $$
DECLARE
    before bigint := pg_temp.kilobytes('VmSize');
    plan jsonb := pg_temp.run(format(
        'SELECT %s FROM (SELECT generate_series(1, %s) AS i) numbers GROUP BY i %% %s',
        call, groups * keys, groups));
BEGIN
    ASSERT (plan -> 'Actual Rows')::numeric = groups;
    strategy := plan ->> 'Strategy';
    spilled := (plan -> 'HashAgg Batches')::int > 1;
    within_work_mem := (plan -> 'Peak Memory Usage')::int <= 1.1 * 8192;
    process_within_twice := pg_temp.kilobytes('VmPeak') - before <= 2 * 8192;
END $$;
SELECT * FROM pg_temp.aggregate('xtc_count_distinct(i)', 10000, 1000);
-- Groups that grow to their largest size.
SELECT * FROM pg_temp.aggregate('xtc_hll_agg(i)', 500, 4200);
SELECT * FROM pg_temp.aggregate('xtc_count_distinct(i, 18)', 32, 67000);
