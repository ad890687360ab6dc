#pragma once

/* Defines `symbol` as the text that some .incbin lines read. The compiler does not list those
 * files, so a makefile must. */
#define EMBED(symbol, parts)                                                                       \
    __asm__(".pushsection .rodata\n.global " #symbol "\n" #symbol ":\n" parts                      \
            ".byte 0\n.popsection")
