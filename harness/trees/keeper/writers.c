#include "trees/keeper/writers.h"

#include "base/array.h"

#include <errno.h>

static char *store;
static GHashTable *layers, *writers;

void writers_set_folder(const char *folder) {
    store = g_strdup(folder);
    layers = table_by_string(NULL);
    writers = table_by_string(writer_unref);
}

Layer *layer_numbered(const char *number) {
    Layer *layer = g_hash_table_lookup(layers, number);
    if (!layer) {
        layer = NEW(Layer, .folder = g_build_filename(store, number, NULL),
                    .hidden = table_by_string(NULL));
        g_hash_table_insert(layers, g_strdup(number), layer);
    }
    return layer;
}

void writers_add(const char *number, Layer *layer) {
    g_hash_table_insert(writers, g_strdup(number), writer_new(layer));
}

void writers_remove(const char *number) {
    g_hash_table_remove(writers, number);
}

LayerWriter *writer_numbered(const char *number) {
    return g_hash_table_lookup(writers, number);
}

void writers_enter(Call *call, const char *number) {
    LayerWriter *writer = writer_numbered(number);
    if (writer) {
        writer_unref(call->process->writer);
        call->process->writer = g_atomic_rc_box_acquire(writer);
    }
    call_answer(call, writer ? 0 : -ENOENT);
}
