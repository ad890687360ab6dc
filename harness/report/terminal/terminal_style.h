/* Colour on standard output: only for a terminal, and never under NO_COLOR. */
#pragma once

#include "verdict/verdict.h"

#include <glib.h>

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_GREEN, STYLE_YELLOW, STYLE_RED } Style;

/* Whether lines can be drawn and taken back. */
bool style_is_terminal(void);

Style style_of(Verdict verdict);

/* Prints the text on one line, made safe, and padded as by printf's %*s. */
void style_print(Style style, int width, const char *text);

/* The same without padding, and for style_line with a line feed after it. */
void style_printf(Style style, const char *format, ...) G_GNUC_PRINTF(2, 3);
void style_line(Style style, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A blank line, and the text in bold on the next. */
void style_heading(const char *format, ...) G_GNUC_PRINTF(1, 2);
