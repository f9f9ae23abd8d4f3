#!/bin/bash
# Prints a query for each row of the manual's table of the command's keys. It compares the sketch of
# the row's SQL with the command's sketch of fields.csv.
set -euo pipefail
# shellcheck disable=SC2016 # the backticks are Markdown's
sed -n 's/\\|/|/g; s/^|[^`]*`-f \([^`]*\)` | `\([^`]*\)`.*/\1 \2/p' "$TESTS_FOLDER/../../../docs/postgres.md" |
	while read -r names key; do
		sketch=$(xtc-prob count --csv -f "$names" -o - fields.csv | base64)
		echo "SELECT '$names', xtc_hll_agg($key) = decode('$sketch', 'base64')::xtc_hll FROM fields;"
	done
