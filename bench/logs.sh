#!/bin/bash
# logs.sh NAME [COMMAND]: prints an input of the benchmark of count --by. A table needs the xtc-prob command.
set -euo pipefail

# visits FORMAT DAYS PAGES: 3 million visits by 500,000 visitors. A few of the pages get most of them.
visits() {
	awk -v format="$1" -v days="$2" -v pages="$3" 'BEGIN {
		srand(1)
		agents[0] = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"
		agents[1] = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/126.0 Safari/537.36"
		agents[2] = "curl/8.5.0"
		for (i = 0; i < 3000000; i++) {
			visitor = int(rand() * 500000)
			second = int(i * days * 86400 / 3000000)
			printf format, visitor / 65536, visitor / 256 % 256, visitor % 256,
				1 + second / 86400, second / 3600 % 24, second / 60 % 60, second % 60,
				pages * rand() ^ 3, rand() * 50000, agents[visitor % 3]
		}
	}'
}

combined='10.%d.%d.%d - - [%02d/Dec/2026:%02d:%02d:%02d +0000] "GET /articles/%d.html HTTP/1.1" 200 %d "-" "%s"\n'
json='{"ip":"10.%d.%d.%d","time":"2026-12-%02dT%02d:%02d:%02dZ","method":"GET","path":"/articles/%d.html",'
json+='"status":200,"bytes":%d,"agent":"%s"}\n'

# table COMMAND PAGES: a row with three visitors for each page on each of 30 days.
table() {
	awk -v pages="$2" 'BEGIN {
		print "ip,day,path"
		for (i = 0; i < 90 * pages; i++)
			printf "user%d,2026-12-%02d,/articles/%d.html\n", i, 1 + i / pages % 30, i % pages
	}' | "$1" count --csv -f ip --by day,path -o -
}

case $1 in
day.log) visits "$combined" 1 20000 ;;
day.jsonl) visits "$json" 1 20000 ;;
month.log) visits "$combined" 30 30000 ;;
table.tsv) table "$2" 3000 ;;
tenfold.tsv) table "$2" 30000 ;;
# Five keys for each of a million groups, which come in no order.
groups.txt) awk 'BEGIN { for (i = 0; i < 5000000; i++) printf "user%d /item/%d\n", i, i * 7919 % 1000000 }' ;;
*) exit 2 ;;
esac
