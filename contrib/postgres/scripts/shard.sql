-- A shard of the cluster example. Its rows come from standard input.
CREATE EXTENSION xtc_prob;

CREATE UNLOGGED TABLE lines (line text);
\copy lines FROM pstdin

-- postgres_fdw cannot ask for a partial aggregate, but it can read a view that is one.
CREATE VIEW sketches AS SELECT xtc_hll_agg(line) AS sketch FROM lines;
