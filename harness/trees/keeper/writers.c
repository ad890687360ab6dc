#include "trees/keeper/writers.h"

#include "base/array.h"

#include <errno.h>

static char *store;
static GHashTable *layers, *writers;

void writers_set_folder(const char *folder) {
    store = g_strdup(folder);
    layers = table_by_string(NULL);
    writers = table_by_string(NULL);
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
    g_hash_table_insert(writers, g_strdup(number),
                        NEW(LayerWriter, .layer = layer, .touched = table_by_string(g_free),
                            .read = table_by_string(NULL), .refused = table_by_string(NULL)));
}

LayerWriter *writer_numbered(const char *number) {
    return g_hash_table_lookup(writers, number);
}

void writers_enter(Call *call, const char *number) {
    LayerWriter *writer = writer_numbered(number);
    if (writer)
        call->process->writer = writer;
    call_answer(call, writer ? 0 : -ENOENT);
}
