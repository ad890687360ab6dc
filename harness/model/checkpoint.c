#include "model/checkpoint.h"

#include "base/array.h"
#include "model/array_files.h"
#include "model/content.h"
#include "model/locate.h"
#include "model/params.h"
#include "model/pickled_state.h"

#include <sys/stat.h>

typedef struct {
    Content content;
    const char *name;
    bool (*parse)(FILE *file, uint64_t size, GPtrArray *tensors, GError **error);
} CheckpointFormat;

static const CheckpointFormat *format_of(Content content) {
    static const CheckpointFormat formats[] = {
        {CONTENT_PICKLE, "pickle", pickled_state_parse},
        {CONTENT_TENSORS, "binary", params_parse},
        {CONTENT_SAFETENSORS, "safetensors", safetensors_parse},
        {CONTENT_NPY, "npy", npy_parse},
        {CONTENT_NPZ, "npz", npz_parse},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i].content == content)
            return &formats[i];
    return NULL;
}

bool checkpoint_is_at(const char *path) {
    g_autofree char *prefix = locate_prefix(path);
    Content content = CONTENT_UNKNOWN;
    if (!g_str_equal(prefix, path) || !content_of_file(path, &content, NULL))
        return false;
    bool is_graph = content == CONTENT_LEGACY || content == CONTENT_PIR;
    return format_of(content) ||
           (!is_graph && g_regex_match_simple("\\.(pdparams|pdopt|np[yz])$", path,
                                              G_REGEX_CASELESS | G_REGEX_RAW, 0));
}

/* Keys such as "a/b" and 1.5 can give two entries one name, and a lone array has none. */
static void finish_entries(const Checkpoint *checkpoint) {
    g_autoptr(GHashTable) uses = table_by_string(NULL);
    EACH (Tensor, entry, checkpoint->entries) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, entry->name)) + 1;
        char *name = entry->name;
        const char *shown = *name ? name : WHOLE_FILE_NAME;
        entry->name = count > 1 ? g_strdup_printf("%s #%u", shown, count) : g_strdup(shown);
        g_hash_table_insert(uses, name, GUINT_TO_POINTER(count));
        entry->path = g_ref_string_new_intern(checkpoint->path);
        entry->is_entry = true;
    }
}

static bool read_entries(Checkpoint *checkpoint, GError **error) {
    const char *path = checkpoint->path;
    Content content;
    if (!content_of_file(path, &content, error))
        return false;
    const CheckpointFormat *format = format_of(content);
    if (!format)
        return fail_content(error, path, content, "a checkpoint");
    checkpoint->format = format->name;
    g_autoptr(FILE) file = fopen(path, "rbe");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0)
        return fail_errno(error, "cannot read %s", path);
    return format->parse(file, status.st_size, checkpoint->entries, error) ||
           fail_prefix(error, "%s ", path);
}

Checkpoint *checkpoint_open(const char *path, GError **error) {
    g_autoptr(Checkpoint) checkpoint =
        NEW(Checkpoint, .path = g_strdup(path), .entries = tensors_new());
    if (!read_entries(checkpoint, error))
        return NULL;
    finish_entries(checkpoint);
    return g_steal_pointer(&checkpoint);
}

void checkpoint_free(Checkpoint *checkpoint) {
    g_free(checkpoint->path);
    g_ptr_array_unref(checkpoint->entries);
    g_free(checkpoint);
}
