#!/bin/bash
# logs.sh DIRECTORY: writes the inputs of the benchmark of count --by.
set -eu
directory=$1
mkdir -p "$directory"

# Five keys for each of a million groups, which come in no order.
awk 'BEGIN { for (i = 0; i < 5000000; i++) printf "user%d /item/%d\n", i, i * 7919 % 1000000 }' >"$directory/groups.txt"

# A web server's combined format, with 500,000 visitors. A few of the 20,000 pages get most visits.
awk 'BEGIN {
	srand(1)
	agent[0] = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"
	agent[1] = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/126.0 Safari/537.36"
	agent[2] = "curl/8.5.0"
	for (i = 0; i < 3000000; i++) {
		visitor = int(rand() * 500000)
		second = int(i * 86400 / 3000000)
		printf "10.%d.%d.%d - - [01/Dec/2026:%02d:%02d:%02d +0000] ", visitor / 65536, visitor / 256 % 256,
			visitor % 256, second / 3600, second / 60 % 60, second % 60
		printf "\"GET /articles/%d.html HTTP/1.1\" 200 %d \"-\" \"%s\"\n", 20000 * rand() ^ 3, rand() * 50000,
			agent[visitor % 3]
	}
}' >"$directory/access.log"
