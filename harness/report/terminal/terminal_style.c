#include "report/terminal/terminal_style.h"

#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

bool style_is_terminal(void) {
    static int known = -1;
    if (known < 0)
        known = isatty(STDOUT_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return known;
}

Style style_of(Verdict verdict) {
    if (verdict_is_red(verdict))
        return STYLE_RED;
    if (verdict == VERDICT_PASS)
        return STYLE_GREEN;
    return verdict_was_kept_out(verdict) ? STYLE_DIM : STYLE_YELLOW;
}

void style_print(Style style, int width, const char *text) {
    static const char *const codes[] = {[STYLE_BOLD] = "1",
                                        [STYLE_DIM] = "2",
                                        [STYLE_GREEN] = "32",
                                        [STYLE_YELLOW] = "33",
                                        [STYLE_RED] = "1;31"};
    g_autofree char *safe = text_one_line(text);
    const char *no_color = style_is_terminal() ? g_getenv("NO_COLOR") : "not a terminal";
    if (style == STYLE_PLAIN || (no_color && *no_color))
        printf("%*s", width, safe);
    else
        printf("\033[%sm%*s\033[0m", codes[style], width, safe);
}

void style_printf(Style style, const char *format, ...) {
    g_autofree char *text = TEXT_FROM_FORMAT(format);
    style_print(style, 0, text);
}

void style_line(Style style, const char *format, ...) {
    g_autofree char *text = TEXT_FROM_FORMAT(format);
    style_print(style, 0, text);
    putchar('\n');
}

void style_heading(const char *format, ...) {
    g_autofree char *text = TEXT_FROM_FORMAT(format);
    putchar('\n');
    style_line(STYLE_BOLD, "%s", text);
}
