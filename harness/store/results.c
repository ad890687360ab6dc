#include "store/results.h"

#include "base/array.h"
#include "base/files.h"
#include "base/glob.h"
#include "base/text.h"

Results *results_new(json_t *header) {
    Results *results = g_new0(Results, 1);
    results->header = json_incref(header);
    results->cells = g_ptr_array_new_with_free_func((GDestroyNotify)cell_free);
    results->times = g_array_new(FALSE, FALSE, sizeof(FileTime));
    results->index = g_hash_table_new(cell_hash, cell_same_place);
    results->exit_status = EXIT_RED;
    return results;
}

void results_free(Results *results) {
    json_decref(results->header);
    json_decref(results->suspects);
    g_clear_pointer(&results->baseline, results_free);
    g_hash_table_unref(results->index);
    g_ptr_array_unref(results->cells);
    g_array_unref(results->times);
    g_free(results);
}

Cell *results_find(const Results *results, const char *file, const char *name, Column column) {
    Cell place = {.file = g_intern_string(file), .name = (char *)name, .column = column};
    return g_hash_table_lookup(results->index, &place);
}

Cell *results_put(Results *results, Cell *cell) {
    Cell *held = g_hash_table_lookup(results->index, cell);
    if (!held) {
        g_hash_table_add(results->index, cell);
        g_ptr_array_add(results->cells, cell);
        return cell;
    }
    Cell earlier = *held;
    *held = *cell;
    *cell = earlier;
    cell_free(cell);
    return held;
}

bool results_is_red(const Results *results, const Cell *cell) {
    Verdict verdict = cell->outcome.verdict;
    bool fail_on_flaky =
        verdict == VERDICT_FLAKY && json_get_bool(results->header, "fail_on_flaky");
    const Cell *known =
        results->baseline ? g_hash_table_lookup(results->baseline->index, cell) : NULL;
    return verdict_fails_run(verdict, known ? &known->outcome.verdict : NULL, fail_on_flaky);
}

int results_judge(const Results *results) {
    bool may_be_empty = json_get_bool(json_object_get(results->header, "shard"), "may_be_empty");
    int status = may_be_empty ? EXIT_GREEN : EXIT_NOTHING_RAN;
    EACH (Cell, cell, results->cells) {
        if (results_is_red(results, cell))
            return EXIT_RED;
        if (!verdict_was_kept_out(cell->outcome.verdict) || cell->when_run)
            status = EXIT_GREEN;
    }
    return status;
}

static void add_word(GString *command, const char *word) {
    g_autofree char *quoted = text_shell_word(word);
    g_string_append_printf(command, "%s%s", command->len ? " " : "", quoted);
}

static void add_words(GString *command, const json_t *words) {
    size_t index;
    json_t *word;
    json_array_foreach (words, index, word)
        if (json_is_string(word))
            add_word(command, json_string_value(word));
}

static void add_selector(GString *command, const json_t *header, const Cell *cell) {
    const char *working = json_get_string(header, "cwd");
    g_autofree char *file = g_build_filename("/", cell->file, NULL);
    g_autofree char *base = g_canonicalize_filename(working ? working : ".", "/");
    g_autofree char *path = path_relative(file, base);
    g_autofree char *name = glob_escape(cell->name);
    g_autofree char *selector =
        g_strconcat(*path == '-' ? "./" : "", path, *name ? "::" : "", name, NULL);
    add_word(command, selector);
}

char *results_rerun_command(const Results *results, const Cell *cell) {
    const json_t *rerun = json_object_get(results->header, "rerun");
    GString *command = g_string_new(NULL);
    add_words(command, json_object_get(rerun, "command"));
    if (!command->len)
        g_string_assign(command, "irmatrix run");
    add_selector(command, results->header, cell);
    if (cell->differs) {
        add_words(command, json_object_get(rerun, "all_columns"));
    } else {
        add_word(command, "--mode");
        add_word(command, cell->column.mode);
        if (cell->column.to_static) {
            add_word(command, "--to-static");
            add_word(command, cell->column.to_static);
        }
        if (cell->column.paddle)
            add_words(command,
                      json_object_get(json_object_get(rerun, "paddles"), cell->column.paddle));
    }
    add_words(command, json_object_get(rerun, "options"));
    return g_string_free(command, FALSE);
}
