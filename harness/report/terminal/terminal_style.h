/* Colour on standard output: only for a terminal, and never under NO_COLOR. */
#pragma once

#include "verdict/verdict.h"

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_GREEN, STYLE_YELLOW, STYLE_RED } Style;

/* Whether lines can be drawn and taken back. */
bool style_is_terminal(void);

Style style_of(Verdict verdict);

/* Prints the text on one line, made safe, and padded as by printf's %*s. */
void style_print(Style style, int width, const char *text);

/* A blank line, and the text in bold on the next. */
void style_heading(const char *text);
