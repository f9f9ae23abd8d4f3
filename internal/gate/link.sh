#!/bin/sh
# The external linker of Go's c-shared build, which joins the gate to Go's objects before they are
# linked. The joined object stays in $OBJECTS, to become the static library too. mk/library.mk sets
# the variables, and docs/direct-calls.md gives the reasons.
# shellcheck disable=SC2086 # the tools and the flags are lists of words
set -eu
here=$(dirname "$0")

go_object='' c_objects=''
for argument; do
	shift
	case $argument in
	*/go.o) go_object=$argument ;;
	*.o) c_objects="$c_objects $argument" ;;
	*) set -- "$@" "$argument" ;;
	esac
done
# Go also runs its linker to ask which flags it takes.
[ -n "$go_object" ] || exec $CC "$@"

if [ "$RUNTIME" = direct ]; then
	# The gate may use any of Go's symbols once it is global, and replace it once it is weak.
	$NM --extern-only "$OBJECTS/gate.o" | sed 's/.* //' >"$OBJECTS/gate.symbols"
	$OBJCOPY --globalize-symbols="$OBJECTS/gate.symbols" "$go_object"
	$OBJCOPY --wildcard --weaken-symbol='xtc_gate_*' --weaken-symbol=runtime.tlsg "$go_object"
	# An export is the first that exists of a core's entry, a register call and cgo's stub.
	crossing="-Wl,--allow-multiple-definition -T $here/direct/no_runtime.ld $OBJECTS/gate.o"
else
	crossing=-Wl,--wrap=x_cgo_getstackbound
fi

# xtc_prob_hll_add is another name for xtc_hll_add, and so on.
aliases=$(sed -En 's/^xtc_prob_((bloom|hll)_.*)/-Wl,--defsym=&=xtc_\1/p' "$OBJECTS/interface.symbols")

object=$OBJECTS/xtc_prob.o
$CC -fuse-ld=bfd -r -nostdlib -T "$here/text.ld" -Wl,-d,--build-id=none \
	-o "$object" "$go_object" $crossing $c_objects $aliases
$OBJCOPY --keep-global-symbols="$OBJECTS/interface.symbols" "$object"
exec $CC "$object" "$@" $LINK_FLAGS
