\echo Use "ALTER EXTENSION xtc_prob UPDATE" to load this file. \quit

-- A new installation runs this file after the earlier ones. xtc_prob--1.1--1.2.sql says why
-- every name is qualified.

-- Sketches sort, so a join on = can be a merge join. ALTER OPERATOR can say so only from version 17.
UPDATE pg_catalog.pg_operator SET oprcanmerge = true
WHERE oid OPERATOR(pg_catalog.=) '=(xtc_hll, xtc_hll)'::pg_catalog.regoperator::pg_catalog.oid;
