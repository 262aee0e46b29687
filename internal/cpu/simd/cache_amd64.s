#include "textflag.h"

// func secondLevelKiB() int
TEXT ·secondLevelKiB(SB), NOSPLIT, $0-8
	MOVL $0x80000006, AX
	XORL CX, CX
	CPUID
	SHRL $16, CX
	MOVQ CX, ret+0(FP)
	RET
