#include "model/params.h"

#include "model/content.h"
#include "model/legacy.h"

#include <inttypes.h>
#include <sys/stat.h>

enum { MAX_LOD_LEVELS = 64, MAX_HEADER_BYTES = 512 };

typedef struct {
    FILE *file;
    uint64_t size, at;
    guint number; /* of the record being read, from 1 */
    GError **error;
} Scan;

static bool damaged(const Scan *scan, const char *what) {
    return fail(scan->error,
                "is damaged at byte %" PRIu64 ": tensor %u has %s; download or save it again",
                scan->at, scan->number, what);
}

/* Reads `count` bytes, or skips them if there is no buffer. */
static bool advance(Scan *scan, void *buffer, uint64_t count) {
    if (count > scan->size - scan->at)
        return fail(scan->error,
                    "is cut short: tensor %u needs %" PRIu64 " more bytes and %" PRIu64
                    " are left; download or save it again",
                    scan->number, count, scan->size - scan->at);
    scan->at += count;
    bool moved = buffer ? fread(buffer, 1, count, scan->file) == count
                        : fseeko(scan->file, (off_t)scan->at, SEEK_SET) == 0;
    return moved || fail_errno(scan->error, "cannot be read");
}

static bool skip_version(Scan *scan) {
    uint32_t version = 0;
    return advance(scan, &version, sizeof version) &&
           (version == 0 || damaged(scan, "an unknown version"));
}

/* LoD: the offsets of sequences within the tensor, which a parameter has no use for. */
static bool skip_lod(Scan *scan) {
    uint64_t levels = 0;
    if (!advance(scan, &levels, sizeof levels))
        return false;
    if (levels > MAX_LOD_LEVELS)
        return damaged(scan, "an absurd number of LoD levels");
    for (uint64_t bytes = 0; levels > 0; levels--)
        if (!advance(scan, &bytes, sizeof bytes) || !advance(scan, NULL, bytes))
            return false;
    return true;
}

static bool read_layout(Scan *scan, Tensor *tensor) {
    uint32_t length = 0;
    uint8_t header[MAX_HEADER_BYTES];
    if (!advance(scan, &length, sizeof length))
        return false;
    if (length > sizeof header)
        return damaged(scan, "an absurdly long header");
    if (!advance(scan, header, length))
        return false;
    Pb__Layout *layout = pb__layout__unpack(NULL, length, header);
    if (!layout)
        return damaged(scan, "an unreadable header");
    tensor->dtype = dtype_numbered(FORMAT_LEGACY, layout->var_type);
    bool ok = tensor_set_dims(tensor, layout->dims, layout->n_dims, scan->error);
    pb__layout__free_unpacked(layout, NULL);
    return ok && (tensor->dtype || damaged(scan, "an unknown dtype"));
}

static bool read_record(Scan *scan, Tensor *tensor) {
    if (!skip_version(scan) || !skip_lod(scan) || !skip_version(scan) || !read_layout(scan, tensor))
        return false;
    tensor->offset = scan->at;
    if (!tensor_measure(tensor))
        return damaged(scan, "an absurd shape");
    return advance(scan, NULL, tensor->bytes);
}

bool params_parse(FILE *file, uint64_t size, GPtrArray *tensors, GError **error) {
    for (Scan scan = {file, size, 0, 1, error}; scan.at < size; scan.number++) {
        Tensor *tensor = tensors_add_within_limit(tensors, "", error);
        if (!tensor || !read_record(&scan, tensor))
            return false;
    }
    return true;
}

bool params_scan(const char *path, GPtrArray *tensors, GError **error) {
    if (!content_expect(path, CONTENT_TENSORS, "a parameter file", error))
        return false;
    g_autoptr(FILE) file = fopen(path, "rbe");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0)
        return fail_errno(error, "cannot read %s", path);
    guint first = tensors->len;
    if (!params_parse(file, status.st_size, tensors, error))
        return fail_prefix(error, "%s ", path);
    for (guint i = first; i < tensors->len; i++)
        ((Tensor *)tensors->pdata[i])->path = g_ref_string_new_intern(path);
    return true;
}
