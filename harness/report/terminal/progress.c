#include "report/terminal/progress.h"

#include "base/text.h"
#include "report/terminal/terminal_style.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    VERDICT_WIDTH = 11,
    SLOW_SECONDS = 30,
    SILENT_SECONDS = 10,
    MAX_LIVE_LINES = 8,
    REASON_BYTES = 300,
    MAX_GREEN_LINES = 6
};

/* Line by line: from the top of the screen, tmux would save what one erasure removes. */
static void erase_live_lines(StatusLines *lines) {
    for (; lines->live_lines; lines->live_lines--)
        fputs("\033[A\033[K", stdout);
}

static void print_status(const StatusLines *lines, Style style, const char *word, double seconds,
                         Column column, const char *file, const char *name) {
    g_autofree char *upper = g_ascii_strup(word, -1);
    style_print(style, VERDICT_WIDTH, upper);
    printf(" [%7.3fs] ", seconds);
    style_print(STYLE_PLAIN, -lines->column_width, column_name(column));
    putchar(' ');
    style_print(STYLE_DIM, 0, file);
    style_print(STYLE_DIM, 0, *name ? "::" : "");
    style_print(STYLE_PLAIN, 0, name);
}

static void print_remark(const char *text) {
    g_autofree char *line = text_first_line(text);
    fputs(*line ? "  - " : "", stdout);
    style_printf(STYLE_DIM, "%.*s", REASON_BYTES, line);
}

static bool gets_a_line(StatusLines *lines, Verdict verdict) {
    if (lines->detail == STATUS_NONE)
        return false;
    if (verdict_is_red(verdict) || verdict == VERDICT_FLAKY || lines->detail == STATUS_ALL)
        return true;
    if (lines->detail == STATUS_RED || lines->green_lines > MAX_GREEN_LINES)
        return false;
    if (lines->green_lines++ < MAX_GREEN_LINES)
        return true;
    erase_live_lines(lines);
    printf("%*s only red and flaky cells are listed from here on; -v lists all\n", VERDICT_WIDTH,
           "...");
    return false;
}

static void on_attempt(void *data, const Cell *cell, const Attempt *attempt, bool will_retry) {
    StatusLines *lines = data;
    bool mended = attempt->retry && cell->outcome.verdict == VERDICT_FLAKY;
    Verdict verdict = mended ? VERDICT_FLAKY : attempt->verdict;
    lines->cells += !will_retry;
    lines->red_cells += !will_retry && verdict_is_red(verdict);
    if ((verdict == VERDICT_NOTRUN && !attempt->blocked_by) || !gets_a_line(lines, verdict))
        return;
    erase_live_lines(lines);
    lines->last_word = g_get_monotonic_time();
    print_status(lines, will_retry ? STYLE_YELLOW : style_of(verdict),
                 will_retry ? "retrying" : verdict_name(verdict), attempt->seconds, cell->column,
                 cell->file, cell->name);
    /* A failure's text comes at the end, and one reason stands for a whole column. */
    if (attempt->blocked_by || (!verdict_is_red(verdict) && verdict != VERDICT_UNSUPPORTED))
        print_remark(attempt->message);
    if (cell->left_mode)
        print_remark("left its mode");
    putchar('\n');
    if (!style_is_terminal()) /* there, the next tick shows it together with the live lines */
        fflush(stdout);
}

static void print_running(const StatusLines *lines, Style style, const char *word,
                          const Running *running) {
    print_status(lines, style, word, running->seconds, running->column, running->file,
                 running->name);
    putchar('\n');
}

static char *state_text(const StatusLines *lines, const Progress *progress) {
    double seconds = (double)(g_get_monotonic_time() - lines->started) / G_USEC_PER_SEC;
    if (lines->activity)
        return g_strdup_printf("[%7.0fs] %s", seconds, lines->activity);
    return g_strdup_printf("[%7.0fs] %u of %u files, %u cells, %u red", seconds,
                           progress->files_done, progress->files, lines->cells, lines->red_cells);
}

static void draw_live_lines(StatusLines *lines, const Progress *progress) {
    struct winsize window = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    guint room = window.ws_row ? CLAMP(window.ws_row - 3, 0, MAX_LIVE_LINES) : MAX_LIVE_LINES;
    erase_live_lines(lines);
    fputs("\033[?7l", stdout); /* a line that wrapped could not be taken back */
    for (guint i = 0; i < MIN(progress->running->len, room); i++, lines->live_lines++) {
        const Running *running = &g_array_index(progress->running, Running, i);
        bool slow = running->seconds >= SLOW_SECONDS;
        print_running(lines, slow ? STYLE_YELLOW : STYLE_DIM,
                      slow                 ? "slow"
                      : running->is_replay ? "replaying"
                                           : "running",
                      running);
    }
    g_autofree char *state = state_text(lines, progress);
    style_printf(lines->red_cells ? STYLE_RED : STYLE_BOLD, "%*s %s", VERDICT_WIDTH,
                 progress->running->len || lines->activity ? "" : "IMPORTING", state);
    fputs("\033[?7h\n", stdout);
    lines->live_lines++;
}

static void break_silence(StatusLines *lines, const Progress *progress, gint64 since) {
    gint64 now = g_get_monotonic_time();
    if (!lines->reports_silence || now - since < (gint64)SILENT_SECONDS * G_USEC_PER_SEC)
        return;
    g_autofree char *state = state_text(lines, progress);
    fprintf(stderr, "%*s %s\n", VERDICT_WIDTH, "WORKING", state);
    lines->last_word = now;
}

static void on_tick(void *data, const Progress *progress) {
    StatusLines *lines = data;
    gint64 now = g_get_monotonic_time();
    if (style_is_terminal()) {
        draw_live_lines(lines, progress);
    } else if (now - lines->last_slow_notice >= (gint64)SLOW_SECONDS * G_USEC_PER_SEC) {
        for (guint i = 0; i < progress->running->len; i++) {
            const Running *running = &g_array_index(progress->running, Running, i);
            if (running->seconds >= SLOW_SECONDS) {
                print_running(lines, STYLE_YELLOW, "slow", running);
                lines->last_slow_notice = now;
            }
        }
    }
    fflush(stdout);
    if (!style_is_terminal())
        break_silence(lines, progress, lines->last_word);
}

/* There may be no tick until the activity is over. */
static void on_phase(void *data, const char *activity) {
    StatusLines *lines = data;
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(Running));
    lines->activity = activity;
    if (style_is_terminal())
        on_tick(lines, &(Progress){.running = none});
    else
        break_silence(lines, &(Progress){.running = none}, lines->started);
}

Observer progress_begin(StatusLines *lines) {
    lines->started = lines->last_slow_notice = lines->last_word = g_get_monotonic_time();
    fflush(stdout);
    return (Observer){.attempt = on_attempt, .tick = on_tick, .phase = on_phase, .data = lines};
}

void progress_end(StatusLines *lines) {
    erase_live_lines(lines);
    fflush(stdout);
}
