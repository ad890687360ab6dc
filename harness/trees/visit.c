#include "trees/visit.h"

#include "base/array.h"
#include "trees/column_trees.h"
#include "trees/keeper_link.h"

#include <stdlib.h>

/* Where a first run was in its tree's versions. */
typedef struct {
    const Tree *tree;
    guint start;
    GHashTable *steps; /* by interned label, each position that is past the start; or NULL */
} Origin;

struct Visit {
    VisitPlan plan;
    guint writer;
    char *door;
    Tree *tree;
    Origin *origin;    /* a first run's own; for a rerun, the one that it follows, or NULL */
    guint position;    /* of a rerun, in the versions of that one's tree */
    GHashTable *steps; /* the labels that it has come to */
    const char *step;
    const char *name; /* interned, if the step is a case */
    bool step_counts; /* for the column, after a retry */
    bool has_ended;
    GPtrArray *writes, *reads; /* of TreeWrite */
    GPtrArray *for_column;     /* of FileVersion */
};

static GPtrArray *origins, *of_servers, *warnings;

static Visit *visit_new(VisitPlan plan, Tree *tree) {
    static guint writers;
    guint writer = ++writers;
    g_ptr_array_unref(keeper_ask("begin %u %u", writer, tree->layer));
    Visit *visit = NEW(
        Visit, .plan = plan, .writer = writer, .door = g_strdup_printf(WRITER_DOOR "%u", writer),
        .tree = tree, .steps = g_hash_table_new(NULL, NULL), .step = g_intern_string(""),
        .step_counts = !plan.replays, .writes = g_ptr_array_new(),
        .reads = g_ptr_array_new_with_free_func(g_free), .for_column = g_ptr_array_new());
    g_hash_table_add(visit->steps, (char *)visit->step);
    return visit;
}

static void add_saved(Visit *visit, guint number, VersionKind kind, const char *path) {
    FileVersion *saved = (FileVersion *)tree_add(
        visit->tree,
        (FileVersion){.write = {.path = path, .name = visit->name, .file = visit->plan.file},
                      .number = number,
                      .kind = kind,
                      .step = visit->step,
                      .is_by_script = visit->plan.is_script});
    if (kind != VERSION_OTHER && !path_is_cache(path))
        g_ptr_array_add(visit->writes, &saved->write);
    if (visit->plan.kind == VISIT_RETRY && visit->step_counts)
        g_ptr_array_add(visit->for_column, saved);
}

static void add_refusal(const Visit *visit, const char *path) {
    g_autofree char *warning = g_strdup_printf(
        "%s was not allowed to change or move %s, because a working tree copies no more than %d "
        "GiB "
        "for that. Have it open the file only for reading, or use `irmatrix run --in-place`",
        visit->plan.file ? visit->plan.file : "an import", path, MAX_COPIED_GIB);
    if (!array_has_string(visits_warnings(), warning))
        g_ptr_array_add(visits_warnings(), g_steal_pointer(&warning));
}

static void save(Visit *visit, bool is_last) {
    g_autoptr(GPtrArray) answer = keeper_ask("save %u %d", visit->writer, is_last);
    for (guint i = 0; i + 2 < answer->len; i += 3) {
        VersionKind kind = strtoul(answer->pdata[i + 1], NULL, 10);
        const char *path = answer->pdata[i + 2];
        FileVersion *latest = g_hash_table_lookup(visit->tree->latest, path);
        if (kind == VERSION_REFUSED)
            add_refusal(visit, path);
        else if (kind != VERSION_READ)
            add_saved(visit, strtoul(answer->pdata[i], NULL, 10), kind, path);
        else if (latest && latest->write.content && !path_is_cache(path))
            g_ptr_array_add(visit->reads, NEW(TreeWrite, .path = latest->write.path,
                                              .content = latest->write.content, .name = visit->name,
                                              .file = latest->write.file));
        else if (visit->plan.file)
            g_hash_table_insert(visit->tree->early_readers, g_strdup(path),
                                (char *)visit->plan.file);
    }
}

void visit_end(Visit *visit) {
    if (!visit || visit->has_ended)
        return;
    visit->has_ended = true;
    save(visit, true);
    if (visit->for_column->len)
        tree_restore(tree_of(visit->plan.column, visit->plan.round), visit->for_column);
}

void visit_free(Visit *visit) {
    if (!visit)
        return;
    visit_end(visit);
    g_ptr_array_unref(keeper_ask("end %u", visit->writer));
    if (visit->tree->round == ROUND_APART)
        tree_free(visit->tree);
    g_hash_table_unref(visit->steps);
    g_ptr_array_unref(visit->writes);
    g_ptr_array_unref(visit->reads);
    g_ptr_array_unref(visit->for_column);
    g_free(visit->door);
    g_free(visit);
}

Visit *visit_begin_apart(void) {
    return keeper_is_running() ? visit_new((VisitPlan){0}, tree_new_apart((Column){0})) : NULL;
}

Visit *visit_of_servers(Column column) {
    if (!keeper_is_running())
        return NULL;
    EACH (Visit, visit, of_servers)
        if (column_equal(visit->plan.column, column))
            return visit;
    if (!of_servers)
        of_servers = g_ptr_array_new_with_free_func((GDestroyNotify)visit_free);
    Visit *visit = visit_new((VisitPlan){.column = column}, tree_of(column, ROUND_OF_SERVERS));
    g_ptr_array_add(of_servers, visit);
    return visit;
}

static void take_over(Tree *tree, const Tree *source, guint *taken, bool only_scripts) {
    g_autoptr(GPtrArray) versions = g_ptr_array_new();
    for (FileVersion *version; (version = array_at(source->versions, *taken)); ++*taken)
        if (!only_scripts || version->is_by_script)
            g_ptr_array_add(versions, version);
    tree_restore(tree, versions);
}

static Tree *columns_tree(const VisitPlan *plan) {
    Tree *tree = tree_of(plan->column, plan->round);
    if (plan->has_preloads) {
        Visit *servers = visit_of_servers(plan->column);
        save(servers, true);
        take_over(tree, servers->tree, &tree->taken_from_servers, false);
    }
    Column plain = {plan->column.paddle, plan->column.mode};
    if (plan->column.to_static)
        take_over(tree, tree_of(plain, plan->round), &tree->taken_from_scripts, true);
    return tree;
}

static char *origin_key(const VisitPlan *plan, const char *name) {
    return g_strconcat(plan->file, "\n", name, NULL);
}

static void origin_free(void *origin) {
    g_clear_pointer(&((Origin *)origin)->steps, g_hash_table_unref);
    g_free(origin);
}

/* Most jobs see nothing written, and a run may have 100,000 of them. */
static void note_position(Origin *origin, const char *step) {
    guint position = origin->tree->versions->len;
    if (position == origin->start)
        return;
    if (!origin->steps)
        origin->steps = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(origin->steps, (char *)step, GUINT_TO_POINTER(position));
}

static guint position_of(const Origin *origin, const char *step) {
    void *position = origin->steps ? g_hash_table_lookup(origin->steps, step) : NULL;
    return position ? GPOINTER_TO_UINT(position) : origin->start;
}

static void note_origin(const Visit *visit, const GPtrArray *names) {
    EACH (char, name, names)
        g_hash_table_insert(visit->tree->origins, origin_key(&visit->plan, name), visit->origin);
}

static Origin *earliest_origin(const VisitPlan *plan, const Tree *tree, const GPtrArray *names) {
    Origin *earliest = NULL;
    EACH (char, name, names) {
        g_autofree char *key = origin_key(plan, name);
        Origin *origin = g_hash_table_lookup(tree->origins, key);
        if (origin && (!earliest || origin->start < earliest->start))
            earliest = origin;
    }
    return earliest;
}

/* A case may be tried in a mode in which it has not run, as `upgrade` does with the legacy IR. */
static Origin *find_origin(const VisitPlan *plan, const Tree *own) {
    Origin *origin = earliest_origin(plan, own, plan->names);
    EACH (Tree, tree, trees_all())
        if (!origin && tree->column.paddle == plan->column.paddle &&
            tree->column.to_static == plan->column.to_static && tree->round == plan->round)
            origin = earliest_origin(plan, tree, plan->names);
    return origin;
}

/* From another mode's tree, it takes nothing of the files that have run in its own. */
static void catch_up(Visit *visit, const Tree *source, guint position, bool is_start) {
    const Tree *own = tree_of(visit->plan.column, visit->plan.round);
    g_autoptr(GPtrArray) missed = g_ptr_array_new();
    for (; visit->position < position; visit->position++) {
        FileVersion *version = source->versions->pdata[visit->position];
        bool is_redone = !is_start && version->write.file == visit->plan.file &&
                         g_hash_table_contains(visit->steps, version->step);
        if (!is_redone &&
            (source == own || !g_hash_table_contains(own->files, version->write.file)))
            g_ptr_array_add(missed, version);
    }
    tree_restore(visit->tree, missed);
}

Visit *visit_begin(VisitPlan plan) {
    if (!keeper_is_running())
        return NULL;
    Tree *tree = columns_tree(&plan);
    Visit *visit = visit_new(plan, plan.kind == VISIT_FIRST ? tree : tree_new_apart(plan.column));
    if (plan.kind != VISIT_FIRST) {
        const Origin *origin = visit->origin = find_origin(&plan, tree);
        if (origin)
            catch_up(visit, origin->tree, origin->start, true);
        if (!origin || origin->tree != tree)
            tree_restore(visit->tree, tree->versions);
        return visit;
    }
    visit->origin = NEW(Origin, .tree = tree, .start = tree->versions->len);
    if (!origins)
        origins = g_ptr_array_new_with_free_func(origin_free);
    g_ptr_array_add(origins, visit->origin);
    note_origin(visit, plan.names);
    g_hash_table_add(tree->files, (char *)plan.file);
    return visit;
}

void visit_step(Visit *visit, VisitStep step) {
    if (!visit)
        return;
    save(visit, false);
    visit->step = g_intern_string(step.label);
    visit->name = step.is_case ? g_intern_string(array_at(step.names, 0)) : NULL;
    visit->step_counts = !visit->plan.replays || step.is_retried;
    bool is_new = g_hash_table_add(visit->steps, (char *)visit->step);
    if (visit->plan.kind == VISIT_FIRST) {
        note_origin(visit, step.names);
        if (is_new)
            note_position(visit->origin, visit->step);
    } else if (visit->origin && !step.begins_later) {
        const Tree *source = visit->origin->tree;
        Origin *own = earliest_origin(&visit->plan, source, step.names);
        visit->origin = own ? own : visit->origin;
        catch_up(visit, source, position_of(visit->origin, visit->step), false);
    }
}

void visit_enter(void *visit) {
    if (visit)
        keeper_enter(((Visit *)visit)->writer, false);
}

void visit_enter_for_writes(void *visit) {
    if (visit)
        keeper_enter(((Visit *)visit)->writer, true);
}

const char *visit_door(const Visit *visit) {
    return visit ? visit->door : NULL;
}

bool visit_is_rerun(const Visit *visit) {
    return visit && visit->plan.kind != VISIT_FIRST;
}

static int by_path(const void *a, const void *b) {
    return strcmp((*(TreeWrite *const *)a)->path, (*(TreeWrite *const *)b)->path);
}

static GPtrArray *sorted(GPtrArray *writes) {
    g_ptr_array_sort(writes, by_path);
    return g_ptr_array_ref(writes);
}

GPtrArray *visit_writes(Visit *visit) {
    if (!visit)
        return g_ptr_array_new();
    visit_end(visit);
    return sorted(visit->writes);
}

GPtrArray *visit_reads(Visit *visit) {
    if (!visit)
        return g_ptr_array_new();
    visit_end(visit);
    return sorted(visit->reads);
}

const char *visit_early_reader(const Visit *visit, const char *path) {
    return g_hash_table_lookup(visit->tree->early_readers, path);
}

GPtrArray *visit_changes(const Visit *visit) {
    GPtrArray *tables = g_ptr_array_new();
    if (!visit)
        return tables;
    g_ptr_array_add(tables, visit->tree->changes);
    EACH (Visit, servers, of_servers) {
        save(servers, true);
        g_ptr_array_add(tables, servers->tree->changes);
    }
    return tables;
}

GPtrArray *visits_earlier_writers(Column column, const char *file, const char *name) {
    GPtrArray *names = g_ptr_array_new();
    if (!keeper_is_running())
        return names;
    const Tree *tree = tree_of(column, 0);
    g_autofree char *key = origin_key(&(VisitPlan){.file = file}, name);
    const Origin *origin = g_hash_table_lookup(tree->origins, key);
    g_autofree char *label = g_strconcat(CASE_LABEL, name, NULL);
    guint position = origin ? position_of(origin, g_intern_string(label)) : 0;
    for (guint i = 0; i < position; i++) {
        const FileVersion *version = tree->versions->pdata[i];
        if (version->write.file == file && version->write.name &&
            version->kind == VERSION_WRITTEN && !path_is_cache(version->write.path))
            array_add_once(names, version->write.name);
    }
    return names;
}

void visits_clear(bool of_servers_too) {
    if (of_servers_too)
        g_clear_pointer(&of_servers, g_ptr_array_unref);
    g_clear_pointer(&origins, g_ptr_array_unref);
    trees_clear(of_servers_too);
}

GPtrArray *visits_warnings(void) {
    if (!warnings)
        warnings = array_of_strings();
    return warnings;
}
