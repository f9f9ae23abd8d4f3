SET search_path = app, public;
DO $$
BEGIN
    ASSERT (SELECT extversion FROM pg_extension WHERE extname = 'xtc_prob') = '1.3';
    IF to_regclass('column_precision') IS NOT NULL THEN
        ASSERT ARRAY(TABLE column_precision) = '{10, 10, 10}';
    END IF;
    ASSERT (SELECT count(DISTINCT sketches[2]) FROM stored) = 3;
    -- The old keys are today's, so adding the same values again changes nothing.
    ASSERT (SELECT bool_and(xtc_hll_add(sketches[2], int4) = sketches[2]
                            AND sketches[4] || text = sketches[4])
            FROM stored JOIN visits USING (day) WHERE int4 <= 100);
    ASSERT (SELECT sketches[2] || -1 || -2 || -3 <> sketches[2] FROM stored WHERE day = 0);
END $$;
