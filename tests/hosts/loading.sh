#!/bin/sh
# The ways in which a process comes to hold the library.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

test_dlopen_dlclose_and_again() {
	compile gcc -shared -fPIC -o plugin.so "$hosts/exercise.c"
	compile gcc -Wl,--as-needed -o loader "$hosts/dlopen.c" -ldl
	./loader
}

test_call_from_a_constructor() {
	compile gcc -shared -fPIC -o early.so "$hosts/constructor.c" "$hosts/exercise.c"
	echo 'int main(void) { return 0; }' | gcc -o host -Wl,--no-as-needed ./early.so -x c -
	./host >calls
	printf 'constructor\ndestructor\n' | cmp - calls
}

test_python_with_forks() {
	python3 "$hosts/forks.py" "$LIB_DIR/libxtc_prob.so"
}

test_beside_a_go_runtime() {
	compile gcc -shared -fPIC -o exercise.so "$hosts/exercise.c"
	export CGO_ENABLED=1 CGO_LDFLAGS="$PWD/exercise.so"
	"$GO" -C "$hosts/goruntime" build -tags hosts -o "$PWD/host"
	./host
}

run_tests
