// clang-format off
// SPREAD fills each lane of Y, whose low half is X, with a 64-bit value. It overwrites AX.
#define SPREAD(value, X, Y) MOVQ value, AX; VMOVQ AX, X; VPBROADCASTQ X, Y
