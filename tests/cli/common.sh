# shellcheck shell=sh
# What the tests of xtc-prob share. They call the command by its name.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

PATH=$LIB_DIR:$PATH
export LC_ALL=C
# A run that may fail, or that gets a signal, is an argument of `exits` or of `env`.
alias xtc-prob='checked xtc-prob'

# exits STATUS COMMAND...: leaves its output in ./out and its messages in ./err.
exits() {
	wanted=$1 got=0
	shift
	"$@" >out 2>err || got=$?
	cat err
	[ "$got" = "$wanted" ]
}

# refuses PATTERN ARGUMENT...: xtc-prob must exit with 2, and say why on standard error alone.
refuses() {
	pattern=$1
	shift
	exits 2 xtc-prob "$@" && grep -q -e "$pattern" err && [ ! -s out ]
}

# prints TEXT ARGUMENT...: xtc-prob must print TEXT, which has printf's escapes, and no message.
prints() {
	printf '%b' "$1" >wanted
	shift
	exits 0 xtc-prob "$@" && cmp wanted out && [ ! -s err ]
}

# field NAME FILE: one field of the file's description.
field() {
	xtc-prob info "$2" | awk -v name="$1" '$1 == name { print $2 }'
}

# sketch OUT FIRST LAST [OPTION...] and filter OUT FIRST LAST [OPTION...] save a range of numbers.
save_numbers() {
	subcommand=$1 saved=$2 first=$3 last=$4
	shift 4
	seq "$first" "$last" | xtc-prob "$subcommand" -o "$saved" "$@" >/dev/null
}

sketch() {
	save_numbers count "$@"
}

filter() {
	save_numbers build "$@"
}

# eventually COMMAND...: waits up to a minute for it to succeed.
eventually() {
	for _ in $(seq 3000); do
		"$@" && return
		sleep 0.02
	done
	return 1
}

no_temporary_file() {
	[ -z "$(find . -name '.xtc_prob*')" ]
}

# live NAME: an empty filter that programs share.
live() {
	[ -e make_live ] || program make_live <<-'END'
		#include <xtc_prob.h>
		int main(int argc, char **argv)
		{
			xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;
			xtc_bloom_t *filter;
			opts.n_expected = 1000000;
			return xtc_bloom_open(argv[argc - 1], &opts, &filter);
		}
	END
	./make_live "$1"
}

# without_privileges COMMAND...: file modes apply to it, even if the tests run as root.
without_privileges() {
	if [ "$(id -u)" = 0 ]; then set -- setpriv --bounding-set=-dac_override,-dac_read_search --inh-caps=-all "$@"; fi
	"$@"
}

# failing CALL ERROR: makes ./failing_CALL, which runs a command whose system call always gives that error.
failing() {
	program "failing_$1" <<-END
		#include <errno.h>
		#include <linux/filter.h>
		#include <linux/seccomp.h>
		#include <sys/prctl.h>
		#include <sys/syscall.h>
		#include <unistd.h>
		int main(int argc, char **argv)
		{
			struct sock_filter rules[] = {
				BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
				BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_$1, 0, 1),
				BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | $2),
				BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
			};
			struct sock_fprog filter = {4, rules};
			return argc < 2 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
			       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) || execvp(argv[1], argv + 1);
		}
	END
}

# program NAME: compiles the C source on standard input.
program() {
	cat >"$1.c"
	# shellcheck disable=SC2086 # CC may hold arguments
	compile $CC -o "$1" "$1.c"
}
