#include "session/reuse.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"
#include "plan/matches.h"
#include "plan/settings_digest.h"

enum { MAX_KEPT_LOG_BYTES = 1 << 20 };

struct Reuse {
    const Plan *plan;
    const GPtrArray *files;
    char *folder;
    ReusePolicy policy;
    Database *database;
    GPtrArray *pythons;
    GPtrArray *to_run;
    GPtrArray *reasons;  /* as RunInfo.changed */
    GHashTable *carried; /* the text of its memo, by TestFile */
    GHashTable *traces;
};

static MemoKey key_of(const Reuse *reuse, const TestFile *file) {
    return (MemoKey){file->path, settings_digest(reuse->plan, file)};
}

static void must_run(Reuse *reuse, TestFile *file, const char *reason) {
    g_ptr_array_add(reuse->to_run, file);
    g_ptr_array_add(reuse->reasons, (char *)file->path);
    g_ptr_array_add(reuse->reasons, (char *)g_intern_string(reason));
}

static void choose(Reuse *reuse, InputSets *sets, TestFile *file) {
    Memo memo = {.change = "nothing is reused"};
    if (reuse->policy != REUSE_NOTHING)
        memo = memo_find(sets, key_of(reuse, file));
    const char *reason = reuse_reason_to_run(&memo, reuse->policy);
    if (reason) {
        must_run(reuse, file, reason);
        g_free(memo.content);
    } else {
        g_hash_table_insert(reuse->carried, file, memo.content);
    }
}

static bool stop_carrying(Reuse *reuse, const TestFile *file, const char *how,
                          const TestFile *other) {
    if (!g_hash_table_remove(reuse->carried, file))
        return false;
    must_run(reuse, (TestFile *)file, text_interned("%s %s, which runs", how, other->path));
    return true;
}

/* What comes after a file that runs may now get other inputs. And each file that runs needs what
 * the earlier ones write, which no earlier run has left in the project. */
static void spread_along_steps(Reuse *reuse) {
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        EACH (TestFile, file, reuse->files)
            EACH (Predecessor, earlier, file->after)
                if (!g_hash_table_contains(reuse->carried, earlier->file))
                    has_spread |= stop_carrying(reuse, file, "it comes after", earlier->file);
    }
    EACH (TestFile, file, reuse->to_run)
        EACH (Predecessor, earlier, file->after)
            stop_carrying(reuse, earlier->file, "it comes before", file);
}

Reuse *reuse_new(const Plan *plan, const GPtrArray *files, ReusePolicy policy) {
    const char *folder = settings_out(&plan->settings);
    Reuse *reuse = g_new(Reuse, 1);
    *reuse = (Reuse){.plan = plan,
                     .files = files,
                     .folder = g_strdup(folder),
                     .policy = policy,

                     .database = database_open(folder, true),
                     .pythons = g_ptr_array_new(),
                     .to_run = g_ptr_array_new(),
                     .reasons = g_ptr_array_new(),
                     .carried = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    EACH (Interpreter, python, plan->interpreters)
        g_ptr_array_add(reuse->pythons, python->program);
    InputSets *sets = memos_begin(reuse->database, folder, reuse->pythons);
    EACH (TestFile, file, files)
        choose(reuse, sets, file);
    spread_along_steps(reuse);
    memos_commit(sets);
    if (database_check(reuse->database, NULL))
        return reuse;
    g_hash_table_remove_all(reuse->carried);
    g_ptr_array_set_size(reuse->to_run, 0);
    g_ptr_array_set_size(reuse->reasons, 0);
    EACH (TestFile, file, files)
        must_run(reuse, file, "the store cannot be used");
    database_close(reuse->database); /* which replaces a damaged one */
    reuse->database = database_open(folder, true);
    return reuse;
}

void reuse_free(Reuse *reuse) {
    database_close(reuse->database);
    g_free(reuse->folder);
    g_ptr_array_unref(reuse->pythons);
    g_ptr_array_unref(reuse->to_run);
    g_ptr_array_unref(reuse->reasons);
    g_hash_table_unref(reuse->carried);
    g_clear_pointer(&reuse->traces, g_hash_table_unref);
    g_free(reuse);
}

const GPtrArray *reuse_files_to_run(const Reuse *reuse) {
    return reuse->to_run;
}

char **reuse_reasons(const Reuse *reuse) {
    return reuse->policy ? texts_intern(reuse->reasons) : NULL;
}

static bool carry_over(const json_t *line, Results *results, Record *record, GError **error) {
    Cell *cell = cell_from_json(line, error);
    if (!cell)
        return false;
    cell->reused = true;
    cell->outcome.start = 0;
    const char *output = json_get_string(line, "output");
    g_autoptr(GString) log = output ? g_string_new(output) : NULL;
    cell->outcome.log = log ? record_log(record, cell->file, log, NULL) : NULL;
    return record_cell(record, results_put(results, cell), error);
}

/* So that a -k or a FILE::CASE is not said to match nothing, when it matched what is carried over.
 */
static void note_matches(Matches *matches, const Plan *plan, const TestFile *file,
                         const json_t *matched) {
    EACH (char, selector, file->selectors)
        matches_add(matches, selector);
    for (char **keyword = plan->settings.keywords; json_array_size(matched) && keyword && *keyword;
         keyword++)
        matches_add(matches, *keyword);
}

bool reuse_begin(Reuse *reuse, ResultSinks sinks, GError **error) {
    EACH (TestFile, file, reuse->files) {
        const char *content = g_hash_table_lookup(reuse->carried, file);
        if (!content)
            continue;
        g_autoptr(json_t) lines = json_loads(content, JSON_ALLOW_NUL, NULL);
        note_matches(sinks.matches, reuse->plan, file, lines);
        for (size_t j = 0; j < json_array_size(lines); j++)
            if (!carry_over(json_array_get(lines, j), sinks.results, sinks.record, error))
                return false;
    }
    /* watch must be quick, and starts with a full run anyway. */
    if (reuse->policy == REUSE_UNCHANGED || !reuse->to_run->len)
        return true;
    database_begin(reuse->database, true);
    EACH (TestFile, file, reuse->to_run)
        memo_set_pending(reuse->database, file->path, true);
    database_commit(reuse->database);
    return true;
}

/* Logs go with their run, except those that `watch` will show again. */
static json_t *line_to_keep(const Reuse *reuse, const Cell *cell) {
    json_t *line = cell_to_json(cell);
    json_object_del(line, "log");
    json_object_del(line, "attempts");
    g_autofree char *path = cell->outcome.log && verdict_is_red(cell->outcome.verdict)
                                ? g_build_filename(reuse->folder, cell->outcome.log, NULL)
                                : NULL;
    g_autofree char *output = path ? file_read(path, MAX_KEPT_LOG_BYTES, NULL, NULL) : NULL;
    json_put_text(line, "output", output);
    return line;
}

/* A file's cells have its line numbers, so all of it counts. So do the inputs of the files that it
 * comes after, since one of them may change and run again without it. */
static void add_inputs(const Reuse *reuse, Trace *trace, const TestFile *file, GHashTable *seen) {
    g_autofree char *own = file->kind == CASES_COMMAND ? NULL : place_absolute(file->path);
    if (own)
        trace_add_read(trace, file->program ? file->program : own);
    EACH (Predecessor, earlier, file->after) {
        if (!g_hash_table_add(seen, (TestFile *)earlier->file))
            continue;
        Trace *theirs = g_hash_table_lookup(reuse->traces, earlier->file->path);
        if (theirs)
            trace_inherit(trace, theirs);
        else
            trace->obstacle = text_interned("%s was not traced", earlier->file->path);
        add_inputs(reuse, trace, earlier->file, seen);
    }
}

static void keep_file(const Reuse *reuse, InputSets *sets, const TestFile *file,
                      const GPtrArray *cells, Trace *trace) {
    FileRun run = {.cells = cells, .is_traced = trace, .ran_only_failed = reuse->plan->failed_in};
    g_auto(Keeping) keeping = reuse_what_to_keep(run);
    EACH (char, column, keeping.red_columns)
        memo_forget_green(reuse->database, file->path, column);
    if (reuse->policy != REUSE_UNCHANGED)
        memo_set_pending(reuse->database, file->path, false);
    if (!keeping.makes_memo)
        return;
    g_autoptr(json_t) lines = json_array();
    EACH (Cell, cell, cells)
        json_array_append_new(lines, line_to_keep(reuse, cell));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    add_inputs(reuse, trace, file, seen);
    g_autofree char *content = json_dumps(lines, JSON_COMPACT);
    memo_save(sets, key_of(reuse, file), keeping.columns, content, trace, keeping.failure);
}

void reuse_take_traces(Reuse *reuse, GHashTable *traces) {
    reuse->traces = traces;
}

GHashTable *reuse_traces(const Reuse *reuse) {
    return reuse->traces;
}

void reuse_keep(Reuse *reuse, const Results *results) {
    if (!reuse->to_run->len)
        return;
    g_autoptr(GHashTable) by_file =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    EACH (Cell, cell, results->cells) {
        if (!g_hash_table_contains(by_file, cell->file))
            g_hash_table_insert(by_file, (char *)cell->file, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_file, cell->file), cell);
    }
    InputSets *sets = memos_begin(reuse->database, reuse->folder, reuse->pythons);
    EACH (TestFile, file, reuse->to_run)
        keep_file(reuse, sets, file, g_hash_table_lookup(by_file, file->path),
                  g_hash_table_lookup(reuse->traces, file->path));
    memos_commit(sets);
}
