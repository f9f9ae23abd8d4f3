#!/bin/sh
# What xtc-prob takes for a line.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

mark='\0357\0273\0277'

# has_pear_fig_and_a_blank TEXT: every reading command finds these three lines, and no others.
has_pear_fig_and_a_blank() {
	printf '%b' "$1" >text
	prints 'pear\nfig\n\n' uniq text
	prints '3\n' count text
	printf 'pear\nfig\n\n' | xtc-prob build -n 10 -o plain.bloom
	xtc-prob build -n 10 -o - text | cmp - plain.bloom
	exits 1 xtc-prob check -v plain.bloom text
}

# repeat CHARACTER COUNT
repeat() {
	head -c "$2" /dev/zero | tr '\0' "$1"
}

test_endings_change_nothing() {
	has_pear_fig_and_a_blank 'pear\nfig\n\npear\nfig\n'
	has_pear_fig_and_a_blank 'pear\r\nfig\r\n\r\npear\nfig\r\n'
	has_pear_fig_and_a_blank 'pear\nfig\n\npear\nfig'
	has_pear_fig_and_a_blank 'pear\r\nfig\r\n\r\nfig\r'
	has_pear_fig_and_a_blank 'pear\r\r\nfig\r\r\n\r\r\npear\n'
	has_pear_fig_and_a_blank 'pear\rfig\r\rpear\r'
	has_pear_fig_and_a_blank 'pear\rfig\r\rpear\n'
}

test_byte_order_marks_change_nothing() {
	has_pear_fig_and_a_blank "${mark}pear\nfig\n$mark\n$mark${mark}pear\n${mark}fig\n$mark"
	printf '%b' "${mark}fig\n${mark}fig\n" | prints '1\n' count
	printf '%b' "$mark" | prints '0\n' count
	printf '%b' "$mark" | prints '' uniq
}

test_other_bytes_are_data() {
	text="a\n a\na \nA\na\0000b\na\0000c\na\rb\na$mark\n\0357\0273\n\0377\0376\n"
	printf '%b' "$text" | prints "$text" uniq -a
}

test_a_line_never_spans_two_files() {
	printf 'a\nb' >first
	printf 'c\na' >last
	: >empty
	printf 'd' | prints 'a\nb\nd\nc\n' uniq first empty - last
}

test_nul_ended_records_are_taken_as_they_are() {
	printf '%b' "a\nb\0000a\r\0000a\0000\0000${mark}a\0000a\nb\0000z" >records
	prints "a\nb\0000a\r\0000a\0000\0000${mark}a\0000z\0000" uniq -z records
	prints '6\n' count --zero-terminated records
	xtc-prob build -z -o filter records
	printf 'b\0a\nb\0' | prints 'a\nb\0000' check -z filter
}

test_utf16_is_the_same_text() {
	has_pear_fig_and_a_blank '\0377\0376p\0e\0a\0r\0\r\0\n\0f\0i\0g\0\n\0\n\0'
	has_pear_fig_and_a_blank '\0376\0377\0p\0e\0a\0r\0\n\0f\0i\0g\0\n\0\n'
}

test_the_hole_in_a_log_is_skipped() {
	{ head -c 4096 /dev/zero && printf 'fig\npear\n' && head -c 8 /dev/zero && echo fig; } | prints 'fig\npear\n' uniq
	{ printf abc && head -c 8 /dev/zero && echo def; } | prints 'abc\ndef\n' uniq
}

test_any_other_nul_is_refused() {
	printf 'fig\npear\np\0l\0u\0m\0' >mixed
	refuses 'mixed: line 3: .*NUL.*UTF-16.* -z .* -a ' build -o filter mixed
	[ ! -e filter ]
	prints '3\n' count -a mixed
}

test_endless_nuls_are_refused() {
	refuses 'NUL bytes is longer than the limit' count /dev/zero
}

test_compressed_files_are_the_same_text() {
	seq -f 'user%.0f@example.com' 30000 >text
	for program in gzip bzip2 xz zstd; do
		command -v $program || continue
		$program -c text >no-suffix
		cat no-suffix no-suffix | xtc-prob uniq | cmp - text
		xtc-prob count text >wanted-count
		xtc-prob count no-suffix | cmp - wanted-count
		head -c -5 no-suffix >short
		refuses "short: .*the $program data is cut short" count -o sketch short
		[ ! -e sketch ]
	done
	for program in gzip bzip2; do
		command -v $program || continue
		$program -c text | dd conv=sync iflag=fullblock | xtc-prob uniq | cmp - text
	done
	gzip <text | gzip | refuses 'gzip data holds gzip data' count
}

test_a_saved_file_is_not_text() {
	sketch export 1 50000 -p 18
	sketch packed 1 3 --pack
	filter bloom 1 3
	for file in export packed bloom; do
		refuses "$file: this is a saved filter or sketch" uniq $file
	done
	refuses 'bloom: this is a saved' check bloom bloom
	{ printf '\212H!: in Shift JIS' && seq 100; } >lookalike
	prints '100\n' count lookalike
}

test_every_file_has_a_first_line() {
	echo a >good
	printf 'a\0\n' >bad
	refuses 'bad: .*NUL' count good bad
}

test_a_pipe_may_split_anything() {
	program drip <<-'END'
		#include <stdio.h>
		#include <sys/ioctl.h>
		#include <unistd.h>
		/* Writes each byte once the one before it has been read. */
		int main(void)
		{
			for (int byte, unread; (byte = getchar()) != EOF;) {
				if (putchar(byte) == EOF || fflush(stdout))
					return 1;
				do {
					if (usleep(200) || ioctl(1, FIONREAD, &unread))
						return 1;
				} while (unread > 0);
			}
			return 0;
		}
	END
	printf '%b' "${mark}fig\r\nfig\npear" >text
	./drip <text | prints 'fig\npear\n' uniq
	gzip <text | ./drip | prints 'fig\npear\n' uniq
}

test_a_compressed_pipe_streams() {
	mkfifo pipe
	for program in gzip bzip2 xz zstd; do
		command -v $program || continue
		xtc-prob uniq <pipe >$program.out &
		{ echo fig | $program && eventually grep -qx fig $program.out; } >pipe
		wait $!
	done
}

test_lines_of_every_length_agree_with_awk() {
	awk 'BEGIN { srand(1); for (i = 0; i < 60000; i++) {
		width = int(rand() * rand() * 300); printf "%" width "s\n", width ? i % 50 : "" } }' >text
	awk '!seen[$0]++' text >exact
	xtc-prob uniq text | cmp - exact
	sed 's/$/\r/' text | xtc-prob uniq | cmp - exact
	repeat '\n' 300000 | prints '\n' uniq
}

test_lines_around_the_size_of_a_read() {
	for length in 131071 131072 131073 262141 262142 262143 262144 400000; do
		echo $length && repeat x $length && echo
	done >text
	xtc-prob uniq text text | cmp - text
}

test_a_line_of_256_mib() {
	long
	{ repeat x 268435456 && printf '\nx\n'; } | prints '2\n' count
}

test_a_line_over_the_limit_is_refused() {
	long
	repeat x 1073741825 | refuses 'longer than the limit of 1 GiB' count
}

test_an_endless_line_fails_with_a_message_in_little_memory() {
	repeat x 16777216 | gzip -1 >piece
	while cat piece; do :; done | (
		# shellcheck disable=SC3045 # every Linux shell has it
		ulimit -d 300000
		refuses 'line 1: out of memory' uniq
	)
}

test_keys_are_those_of_the_library() {
	cat >program.c <<-'END'
		#include <xtc_prob.h>
		int main(void)
		{
			xtc_bloom_t *filter;
			xtc_hll_t *sketch;
			if (xtc_bloom_create(1000, 0.01, &filter) || xtc_hll_create(14, &sketch))
				return 1;
			xtc_bloom_add(filter, "fig", 3);
			xtc_hll_add(sketch, "fig", 3);
			return xtc_bloom_save(filter, "c.bloom") || xtc_hll_save(sketch, "c.hll");
		}
	END
	# shellcheck disable=SC2086 # CC may hold arguments
	compile $CC -o program program.c
	./program
	printf 'fig\r\n' | xtc-prob build -n 1000 -o - | cmp - c.bloom
	printf 'fig\npear\n' | xtc-prob count -o - | prints '1 (95%: 1 to 1)\n' overlap - c.hll
}

run_tests
