/* The firmware keeps everything on its stack, so nothing is copied or zeroed at the start. */
MEMORY
{
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 64K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}

stack_top = ORIGIN(RAM) + LENGTH(RAM);
systick = 0xe000e010;

SECTIONS
{
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
}
