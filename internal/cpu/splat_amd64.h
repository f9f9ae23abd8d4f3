// clang-format off
// These fill Y, whose low half is X, with copies of a byte, a word or 16 bytes. They overwrite AX.
#define SPLAT8(value, X, Y) MOVL $value, AX; VMOVD AX, X; VPBROADCASTB X, Y
#define SPLAT64(value, X, Y) MOVQ value, AX; VMOVQ AX, X; VPBROADCASTQ X, Y
#define SPLAT128(low, high, X, Y) \
	MOVQ $low, AX; VMOVQ AX, X; MOVQ $high, AX; VPINSRQ $1, AX, X, X; VINSERTI128 $1, X, Y, Y
