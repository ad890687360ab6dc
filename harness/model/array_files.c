#include "model/array_files.h"

#include "base/json.h"

#include <string.h>

enum { MAX_NPY_HEADER = 64 << 10, MAX_SAFETENSORS_HEADER = 16 << 20 };

static bool damaged(GError **error) {
    return fail(error, "is damaged or cut short; download or save it again");
}

static bool read_at(FILE *file, uint64_t offset, void *buffer, size_t size) {
    return fseeko(file, (off_t)offset, SEEK_SET) == 0 && fread(buffer, 1, size, file) == size;
}

/* NULL if the file ends before it does. */
static char *text_at(FILE *file, uint64_t offset, size_t length) {
    g_autofree char *text = g_malloc0(length + 1);
    return read_at(file, offset, text, length) ? g_steal_pointer(&text) : NULL;
}

static bool lies_within(Tensor *tensor, uint64_t size) {
    return tensor_measure(tensor) && tensor->offset <= size &&
           tensor->bytes <= size - tensor->offset;
}

const Dtype *dtype_of_numpy_code(const char *code) {
    static const char letters[] = {[DTYPE_BOOL] = 'b',
                                   [DTYPE_SIGNED] = 'i',
                                   [DTYPE_UNSIGNED] = 'u',
                                   [DTYPE_REAL] = 'f',
                                   [DTYPE_COMPLEX] = 'c'};
    for (const Dtype *dtype = dtypes; code && dtype->name; dtype++) {
        char own[8];
        g_snprintf(own, sizeof own, "%c%zu", letters[dtype->kind], dtype->size);
        if (g_str_equal(own, code))
            return dtype;
    }
    return NULL;
}

/* The header is a Python dict, which NumPy always writes in one way. */
static bool parse_npy_header(const char *header, Tensor *tensor, GError **error) {
    static GRegex *regex;
    if (!regex)
        regex = g_regex_new("^{'descr': '([<>|=])(\\w+)', 'fortran_order': (True|False), "
                            "'shape': \\(([0-9L, ]*)\\)",
                            G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(regex, header, 0, &match);
    g_auto(GStrv) fields = g_match_info_fetch_all(match);
    tensor->dtype = fields ? dtype_of_numpy_code(fields[2]) : NULL;
    if (!fields || !tensor->dtype)
        return fail(error, "holds an array of something other than numbers, which is not read");
    tensor->is_big_endian = fields[1][0] == '>';
    tensor->is_by_column = fields[3][0] == 'T';
    for (char *at = fields[4]; *(at += strspn(at, "L, "));) {
        if (tensor->rank == MAX_RANK)
            return fail(error, "has an array of over %d dimensions", MAX_RANK);
        tensor->dims[tensor->rank++] = g_ascii_strtoll(at, &at, 10);
    }
    return true;
}

static bool read_npy(FILE *file, uint64_t start, uint64_t size, Tensor *tensor, GError **error) {
    struct {
        char magic[6];
        uint8_t major, minor;
    } head;
    uint32_t length = 0;
    if (!read_at(file, start, &head, sizeof head) || memcmp(head.magic, "\x93NUMPY", 6) != 0)
        return damaged(error);
    size_t width = head.major == 1 ? 2 : 4;
    if (!read_at(file, start + sizeof head, &length, width) || length > MAX_NPY_HEADER)
        return damaged(error);
    g_autofree char *header = text_at(file, start + sizeof head + width, length);
    if (!header)
        return damaged(error);
    tensor->offset = start + sizeof head + width + length;
    return parse_npy_header(header, tensor, error) && (lies_within(tensor, size) || damaged(error));
}

bool npy_parse(FILE *file, uint64_t size, GPtrArray *tensors, GError **error) {
    /* numpy.save can be called again on an open file. */
    for (uint64_t at = 0; at < size;) {
        Tensor *tensor = tensors_add_within_limit(tensors, "", error);
        if (!tensor || !read_npy(file, at, size, tensor, error))
            return false;
        at = tensor->offset + tensor->bytes;
    }
    return true;
}

typedef struct __attribute__((packed)) {
    char magic[4];
    uint16_t version, flags, method, time, date;
    uint32_t checksum, packed_size, size;
    uint16_t name_length, extra_length;
} ZipHeader;

/* Each member is a .npy that says where it ends, so the archive's directory is not needed. */
bool npz_parse(FILE *file, uint64_t size, GPtrArray *tensors, GError **error) {
    ZipHeader header;
    for (uint64_t at = 0; read_at(file, at, &header, sizeof header);) {
        if (memcmp(header.magic, "PK\1\2", 4) == 0)
            return true;
        g_autofree char *name = text_at(file, at + sizeof header, header.name_length);
        if (memcmp(header.magic, "PK\3\4", 4) != 0 || !name || !g_str_has_suffix(name, ".npy") ||
            header.name_length > MAX_NAME_BYTES)
            break;
        if (header.method)
            return fail(error, "is compressed, which is not read; save it with numpy.savez");
        name[strlen(name) - strlen(".npy")] = '\0';
        at += sizeof header + header.name_length + header.extra_length;
        Tensor *tensor = tensors_add_within_limit(tensors, name, error);
        if (!tensor || !read_npy(file, at, size, tensor, error))
            return false;
        at = tensor->offset + tensor->bytes;
    }
    return damaged(error);
}

static const Dtype *dtype_of_safetensors(const char *code) {
    static const char *const names[][2] = {
        {"BOOL", "bool"},           {"U8", "uint8"},      {"I8", "int8"},
        {"U16", "uint16"},          {"I16", "int16"},     {"U32", "uint32"},
        {"I32", "int32"},           {"U64", "uint64"},    {"I64", "int64"},
        {"F16", "float16"},         {"F32", "float32"},   {"F64", "float64"},
        {"BF16", "bfloat16"},       {"C64", "complex64"}, {"F8_E4M3", "float8_e4m3fn"},
        {"F8_E5M2", "float8_e5m2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_strcmp0(names[i][0], code) == 0)
            return dtype_named(names[i][1]);
    return NULL;
}

static bool read_safetensor(const json_t *about, uint64_t start, uint64_t size, Tensor *tensor) {
    const json_t *shape = json_object_get(about, "shape");
    const json_t *offsets = json_object_get(about, "data_offsets");
    uint64_t first = json_integer_value(json_array_get(offsets, 0));
    uint64_t end = json_integer_value(json_array_get(offsets, 1));
    tensor->dtype = dtype_of_safetensors(json_get_string(about, "dtype"));
    if (!tensor->dtype || json_array_size(shape) > MAX_RANK || first > size)
        return false;
    for (; tensor->rank < json_array_size(shape); tensor->rank++)
        tensor->dims[tensor->rank] = json_integer_value(json_array_get(shape, tensor->rank));
    tensor->offset = start + first;
    return lies_within(tensor, size) && tensor->bytes == end - first;
}

bool safetensors_parse(FILE *file, uint64_t size, GPtrArray *tensors, GError **error) {
    uint64_t length = 0;
    if (!read_at(file, 0, &length, sizeof length) || length > size)
        return damaged(error);
    if (length > MAX_SAFETENSORS_HEADER)
        return fail(error, "has a header over the limit of %d MiB", MAX_SAFETENSORS_HEADER >> 20);
    g_autofree char *text = text_at(file, sizeof length, length);
    g_autoptr(json_t) header = text ? json_loads(text, 0, NULL) : NULL;
    if (!json_is_object(header))
        return damaged(error);
    json_object_del(header, "__metadata__");
    const char *name;
    json_t *about;
    json_object_foreach (header, name, about) {
        Tensor *tensor = tensors_add_within_limit(tensors, name, error);
        if (!tensor)
            return false;
        if (!read_safetensor(about, sizeof length + length, size, tensor))
            return damaged(error);
    }
    return true;
}
