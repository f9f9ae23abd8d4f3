-- The cluster example, on lines that COPY would misread unless they are quoted. There are 5,007
-- lines, of which 5,005 differ.
\! (seq 5000; printf 'a\tb\n\\.\n\\N\n\n\377\n7\r\n\357\273\2778') >lines.txt
\set report `"$TESTS_FOLDER"/../scripts/cluster.sh lines.txt 2>cluster.log`
\set count `xtc-prob count lines.txt`
SELECT trim(cell[1]) AS method,
       cell[2]::int = CASE trim(cell[1]) WHEN 'exact' THEN 5005 ELSE :count END AS right_count,
       cell[4]::int AS rows_moved
FROM string_to_table(:'report', E'\n') line, string_to_array(line, '|') cell
WHERE line ~ '^ (sketches|exact)';

-- It has stopped its servers and deleted their folder.
\! folder=$(sed -n 's/^Starting .* in //p' cluster.log) && [ -n "$folder" ] && [ ! -e "$folder" ] && echo deleted
