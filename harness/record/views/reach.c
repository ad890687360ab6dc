#include "record/views/reach.h"

#include "base/array.h"
#include "base/text.h"

typedef enum { IN_SOURCE, REACHED, REPLAYED } Depth;

/* `files` has an object for each file, with the Depth of each call. */
static void note_call(json_t *files, const char *file, const char *key, Depth depth) {
    if (!json_object_get(files, file))
        json_object_set_new(files, file, json_object());
    json_t *calls = json_object_get(files, file);
    json_object_set_new(calls, key, json_integer(MAX(depth, json_get_integer(calls, key))));
}

static json_t *gather_calls(const Results *results) {
    json_t *files = json_object();
    const char *file, *key;
    json_t *calls, *call;
    size_t index;
    json_object_foreach (results->source_calls, file, calls)
        json_array_foreach (calls, index, call)
            note_call(files, file, json_string_value(call), IN_SOURCE);
    EACH (Cell, cell, results->cells) {
        g_autoptr(json_t) reached = cell->reached ? json_loads(cell->reached, 0, NULL) : NULL;
        json_object_foreach (reached, file, calls)
            json_object_foreach (calls, key, call)
                note_call(files, file, key, json_is_true(call) ? REPLAYED : REACHED);
    }
    return files;
}

static void count_call(Reach *reach, json_int_t depth) {
    reach->calls++;
    reach->run += depth >= REACHED;
    reach->replayed += depth == REPLAYED;
}

static int most_missed_first(const void *first, const void *second) {
    const Reach *a = *(Reach *const *)first;
    const Reach *b = *(Reach *const *)second;
    int order = (int)(b->calls - b->run) - (int)(a->calls - a->run);
    return order ? order : strcmp(a->file, b->file);
}

ReachTable *reach_table_new(const Results *results) {
    bool has_records = false;
    EACH (Cell, cell, results->cells)
        has_records |= cell->reached != NULL;
    if (!has_records && !(results->source_calls && !results->info.settings.no_compare_values))
        return NULL;
    g_autoptr(json_t) files = gather_calls(results);
    ReachTable *table = NEW(ReachTable, .files = g_ptr_array_new_with_free_func(g_free));
    const char *file, *key;
    json_t *calls, *depth;
    json_object_foreach (files, file, calls) {
        Reach *reach = NEW(Reach, .file = g_intern_string(file));
        json_object_foreach (calls, key, depth) {
            count_call(reach, json_integer_value(depth));
            count_call(&table->whole, json_integer_value(depth));
        }
        g_ptr_array_add(table->files, reach);
    }
    g_ptr_array_sort(table->files, most_missed_first);
    return table;
}

void reach_table_free(ReachTable *table) {
    g_ptr_array_unref(table->files);
    g_free(table);
}

char *reach_text(const ReachTable *table) {
    const Reach *whole = &table->whole;
    GString *text = g_string_new("The cases reached ");
    if (whole->run < whole->calls)
        g_string_append_printf(text, "%u of the project's ", whole->run);
    g_string_append_printf(text, "%u call%s into Paddle", whole->calls, text_plural(whole->calls));
    if (whole->replayed < whole->run)
        g_string_append_printf(text, "; %u of those could not be replayed",
                               whole->run - whole->replayed);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}
