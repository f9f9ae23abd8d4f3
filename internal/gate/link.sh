#!/bin/sh
# The external linker of Go's c-shared build, which joins the gate to Go's objects and drops the
# runtime before they are linked. The joined object stays in $OBJECTS, to become the static library
# too. mk/library.mk sets the variables, and docs/direct-calls.md gives the reasons.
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

interface=$OBJECTS/interface.symbols
object=$OBJECTS/xtc_prob.o
# xtc_prob_hll_add is another name for xtc_hll_add, and so on.
aliases=$(sed -En 's/^xtc_prob_((bloom|hll)_.*)/-Wl,--defsym=&=xtc_\1/p' "$interface")

# join_objects ARGUMENT...: makes $object, whose only global symbols are the interface.
join_objects() {
	$CC -fuse-ld=bfd -r -nostdlib -T "$here/text.ld" -Wl,-d,--build-id=none \
		-o "$object" "$go_object" "$@" $c_objects $aliases
	# What only dropped code called would still be drawn into a static program.
	$NM --undefined-only "$object" | sed 's/.* //' >"$OBJECTS/undefined.symbols"
	$OBJCOPY --keep-global-symbols="$interface" --strip-unneeded-symbols="$OBJECTS/undefined.symbols" "$object"
}

if [ "$RUNTIME" = direct ]; then
	# The gate may use any of Go's symbols once it is global, and replace it once it is weak.
	$NM --extern-only "$OBJECTS/gate.o" | sed 's/.* //' >"$OBJECTS/gate.symbols"
	$OBJCOPY --globalize-symbols="$OBJECTS/gate.symbols" "$go_object"
	# Go's only constructor is the one that would start the runtime.
	$OBJCOPY --wildcard --weaken-symbol='xtc_gate_*' --weaken-symbol=runtime.tlsg \
		--remove-section=.init_array "$go_object"
	# An export is the first that exists of a core's entry, a register call and cgo's stub.
	gate="-Wl,--allow-multiple-definition -T $here/direct/data.ld $OBJECTS/gate.o"

	# The checker needs the initialisers, which are about to be dropped.
	join_objects $gate -Wl,--strip-debug
	$CC "$object" "$@" $LINK_FLAGS -o "$OBJECTS/whole.so"

	"$OBJECTS/prune" -objdump "$OBJDUMP" "$go_object"
	roots=$(sed 's/^/-Wl,--undefined=/' "$interface")
	join_objects $gate -Wl,--gc-sections,--force-group-allocation $roots
else
	join_objects -Wl,--wrap=x_cgo_getstackbound
fi
exec $CC "$object" "$@" $LINK_FLAGS
