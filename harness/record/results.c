#include "record/results.h"

#include "base/array.h"
#include "base/files.h"
#include "base/glob.h"
#include "base/text.h"
#include <math.h>
#include <xxhash.h>

Results *results_new(const RunInfo *info) {
    Results *results = g_new0(Results, 1);
    results->info = info ? *info : (RunInfo){.settings = DEFAULT_SETTINGS};
    results->cells = g_ptr_array_new_with_free_func((GDestroyNotify)cell_free);
    results->times = g_array_new(FALSE, FALSE, sizeof(FileTime));
    results->index = g_hash_table_new(cell_hash, cell_same_place);
    results->exit_status = EXIT_RED;
    return results;
}

void results_free(Results *results) {
    g_clear_pointer(&results->suspects, g_ptr_array_unref);
    json_decref(results->source_calls);
    json_decref(results->edits);
    g_clear_pointer(&results->baseline, results_free);
    g_hash_table_unref(results->index);
    g_ptr_array_unref(results->cells);
    g_array_unref(results->times);
    g_free(results);
}

Cell *results_find(const Results *results, const char *file, const char *name, Column column) {
    CellPlace place = {.file = g_intern_string(file), .name = (char *)name, .column = column};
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
    const Cell *known =
        results->baseline ? g_hash_table_lookup(results->baseline->index, cell) : NULL;
    return verdict_fails_run(cell->outcome.verdict, known ? &known->outcome.verdict : NULL,
                             results->info.settings.fail_on_flaky);
}

int results_judge(const Results *results) {
    int status = results->info.shard.may_be_empty ? EXIT_GREEN : EXIT_NOTHING_RAN;
    EACH (Cell, cell, results->cells) {
        if (results_is_red(results, cell))
            return EXIT_RED;
        if (!verdict_was_kept_out(cell->outcome.verdict) || cell->when_run)
            status = EXIT_GREEN;
    }
    return status;
}

bool results_were_cut_short(const Results *results) {
    return !results->complete || results->exit_status == EXIT_USAGE ||
           (results->info.gaps && *results->info.gaps);
}

/* A run keeps the time of a file only if it ran all of it. */
GHashTable *results_whole_files(const Results *results) {
    GHashTable *files = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < results->times->len; i++)
        g_hash_table_add(files, (char *)g_array_index(results->times, FileTime, i).file);
    return files;
}

GPtrArray *results_unfinished_files(const Results *results) {
    GPtrArray *unfinished = g_ptr_array_new();
    if (!results_were_cut_short(results))
        return unfinished;
    g_autoptr(GHashTable) seen = results_whole_files(results);
    EACH_TEXT (file, results->info.files)
        if (g_hash_table_add(seen, *file))
            g_ptr_array_add(unfinished, *file);
    return unfinished;
}

static uint64_t digest_text(const char *text, uint64_t seed) {
    return text ? XXH64(text, strlen(text), seed) : seed;
}

char *results_identity(const Results *results) {
    const RunInfo *info = &results->info;
    uint64_t sum = digest_text(info->id, digest_text(info->started, 0)) + info->shard.index;
    EACH (Cell, cell, results->cells) {
        uint64_t outcome =
            (uint64_t)llround(cell->outcome.seconds * 1e6) * 256 + cell->outcome.verdict;
        sum += digest_text(
            cell->name, digest_text(cell->column.mode, digest_text(cell->column.paddle, outcome)));
    }
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x", sum);
}

static void add_word(GString *command, const char *word) {
    g_autofree char *quoted = text_shell_word(word);
    g_string_append_printf(command, "%s%s", command->len ? " " : "", quoted);
}

static void add_words(GString *command, char **words) {
    EACH_TEXT (word, words)
        add_word(command, *word);
}

static char *typed_path(const char *working, const char *from_root) {
    g_autofree char *file = g_build_filename("/", from_root, NULL);
    g_autofree char *base = g_canonicalize_filename(working ? working : ".", "/");
    g_autofree char *path = path_relative(file, base);
    return g_strconcat(*path == '-' ? "./" : "", path, NULL);
}

static void add_selector(GString *command, const char *working, const Cell *cell) {
    g_autofree char *path = typed_path(working, cell->file);
    g_autofree char *name = glob_escape(cell->name);
    g_autofree char *selector = g_strconcat(path, *name ? "::" : "", name, NULL);
    add_word(command, selector);
}

static bool is_step(const RunInfo *info, const Cell *cell) {
    EACH_PAIR (step, info->settings.steps)
        if (step[0] == cell->file)
            return true;
    return false;
}

/* The steps of the command line, up to the cell's own. */
static void add_steps(GString *command, const RunInfo *info, const Cell *cell) {
    EACH_PAIR (step, info->settings.steps) {
        g_autofree char *path = typed_path(info->cwd, step[0]);
        add_words(command, *step[1] ? (char *[]){"--run", step[1], NULL} : (char *[]){path, NULL});
        if (step[0] == cell->file)
            break;
    }
}

/* A run in one column works in place, where a training step replaces the user's checkpoints. */
static bool needs_trees(const RunInfo *info, const Cell *cell) {
    if (info->settings.in_place)
        return false;
    EACH_TEXT (file, info->step_files)
        if (*file == cell->file)
            return true;
    return false;
}

/* It takes both Paddles to show that one does less. */
static bool needs_upgrade(const RunInfo *info, const Cell *cell) {
    return info->kind == RUN_UPGRADE && (needs_trees(info, cell) || cell->does_less);
}

static void add_upgrade(GString *command, const Settings *settings) {
    add_words(command, settings_words_with(settings, FOR_UPGRADE));
    add_words(command, settings_words(settings, option_named("--with")));
    add_words(command, settings_words(settings, option_named("--mode")));
}

char *results_rerun_command(const Results *results, const Cell *cell) {
    const RunInfo *info = &results->info;
    GString *command = g_string_new(NULL);
    add_words(command, info->command);
    if (!command->len)
        g_string_assign(command, "irmatrix run");
    bool is_upgrade = needs_upgrade(info, cell) && g_str_has_suffix(command->str, " run");
    if (is_upgrade)
        g_string_overwrite(command, command->len - strlen("run"), "upgrade");
    if (is_step(info, cell))
        add_steps(command, info, cell);
    else
        add_selector(command, info->cwd, cell);
    if (is_upgrade) {
        add_upgrade(command, &info->settings);
    } else if (cell->differs || needs_trees(info, cell)) {
        add_words(command, run_info_column_words(info, NULL));
    } else {
        add_word(command, "--mode");
        add_word(command, cell->column.mode);
        if (cell->column.to_static) {
            add_word(command, "--to-static");
            add_word(command, cell->column.to_static);
        }
        PaddleInfo paddle = run_info_paddle(info, cell->column.paddle);
        add_words(command, run_info_column_words(info, &paddle));
    }
    add_words(command, settings_words_with(&info->settings, IN_RERUN));
    return g_string_free(command, FALSE);
}
