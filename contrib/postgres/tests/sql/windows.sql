CREATE TEMP TABLE visits AS
SELECT i, i / 1500 AS day, i % 2 AS site, nullif(i * 7 % 9001, 0) AS visitor
FROM generate_series(0, 11999) i;

-- A running window reads the state and then adds to it, through each change of form. A sliding
-- window starts it again.
WITH windows AS (
    SELECT i, day, xtc_count_distinct(visitor) OVER (ORDER BY day) AS running_count,
           xtc_hll_agg(visitor) OVER (ORDER BY day) AS running,
           xtc_hll_agg(visitor) OVER (ORDER BY day RANGE 2 PRECEDING) AS sliding
    FROM visits
)
SELECT day,
       running_count = (SELECT xtc_count_distinct(visitor) FROM visits WHERE day <= w.day) AS count,
       running = (SELECT xtc_hll_agg(visitor) FROM visits WHERE day <= w.day) AS running,
       sliding = (SELECT xtc_hll_agg(visitor) FROM visits
                  WHERE day BETWEEN w.day - 2 AND w.day) AS sliding
FROM windows w WHERE i % 1500 = 0 ORDER BY day;

-- The union as a window function, in partitions, with an empty first frame.
WITH daily AS (SELECT site, day, xtc_hll_agg(visitor) AS sketch FROM visits GROUP BY site, day),
windows AS (
    SELECT site, day, xtc_hll_union(sketch) OVER (
        PARTITION BY site ORDER BY day ROWS BETWEEN 6 PRECEDING AND 1 PRECEDING) AS earlier
    FROM daily
)
SELECT count(*) AS frames, count(earlier) AS not_empty,
       bool_and(earlier IS NOT DISTINCT FROM (
           SELECT xtc_hll_agg(visitor) FROM visits
           WHERE site = w.site AND day BETWEEN w.day - 6 AND w.day - 1)) AS same
FROM windows w;

-- Grouping sets, hashed and then sorted.
CREATE TEMP VIEW cubed AS
SELECT site, day, xtc_hll_agg(visitor) AS sketch, xtc_count_distinct(visitor) AS count
FROM visits GROUP BY CUBE (site, day);
CREATE TEMP VIEW comparison AS
SELECT count(*) AS groups, bool_and(sketch = alone AND count = xtc_hll_count(alone)) AS same
FROM cubed c, LATERAL (
    SELECT xtc_hll_agg(visitor) AS alone FROM visits
    WHERE site = coalesce(c.site, site) AND day = coalesce(c.day, day)) one_group;
ANALYZE visits;
EXPLAIN (COSTS OFF) TABLE cubed;
TABLE comparison;
SET enable_hashagg = off;
EXPLAIN (COSTS OFF) TABLE cubed;
TABLE comparison;

-- DISTINCT, ORDER BY and FILTER.
SELECT xtc_hll_agg(DISTINCT visitor) = xtc_hll_agg(visitor ORDER BY visitor DESC) AS any_order,
       xtc_count_distinct(visitor) FILTER (WHERE visitor <= 20) AS filtered
FROM visits;
