#include "compare/value_log.h"

#include "base/array.h"
#include "base/json.h"

typedef struct {
    uint32_t form; /* 0 for the start of a stream */
    uint32_t stream, index, count, call, producer;
    uint32_t text_bytes, number_bytes;
} RecordHeader;

static void stream_free(void *pointer) {
    ValueStream *stream = pointer;
    g_free(stream->key);
    g_free(stream->call);
    g_ptr_array_unref(stream->values);
    g_free(stream);
}

static bool add_stream(ValueLog *log, const char *text) {
    static const char *const roles[] = {"exit", "number", "input", "result"};
    g_autoptr(json_t) about = json_loads(text, 0, NULL);
    const char *key, *file, *call, *role;
    int line;
    if (json_unpack(about, "{ss ss si ss ss}", "key", &key, "file", &file, "line", &line, "call",
                    &call, "role", &role) != 0)
        return false;
    ValueStream *stream = NEW(ValueStream, g_strdup(key), g_intern_string(file), line,
                              g_strdup(call), ROLE_EXIT, g_ptr_array_new());
    for (ValueRole known = 0; known < G_N_ELEMENTS(roles); known++)
        stream->role = g_str_equal(roles[known], role) ? known : stream->role;
    g_ptr_array_add(log->streams, stream);
    g_hash_table_insert(log->by_key, stream->key, stream);
    return true;
}

static bool add_value(ValueLog *log, RecordHeader header, const char *text) {
    ValueStream *stream = array_at(log->streams, header.stream);
    const char *space = strchr(text, ' ');
    g_autofree char *name = space ? g_strndup(text, space - text) : NULL;
    const Dtype *dtype = dtype_named(name);
    if (!stream || !space || !dtype || header.form > FORM_BUCKET)
        return false;
    const Dtype *storage = header.form == FORM_WHOLE ? dtype : dtype_named("float64");
    LoggedValue *value = NEW(
        LoggedValue, stream, header.form, header.index, header.count, header.call, header.producer,
        dtype, space + 1, {storage, text + header.text_bytes}, header.number_bytes / storage->size);
    g_ptr_array_add(stream->values, value);
    g_ptr_array_add(log->values, value);
    return true;
}

ValueLog *value_log_read(const char *path) {
    ValueLog *log = NEW(
        ValueLog, g_mapped_file_new(path, FALSE, NULL), g_ptr_array_new_with_free_func(stream_free),
        g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new_with_free_func(g_free));
    const char *at = log->file ? g_mapped_file_get_contents(log->file) : NULL;
    size_t left = at ? g_mapped_file_get_length(log->file) : 0;
    for (RecordHeader header; left >= sizeof header;) {
        memcpy(&header, at, sizeof header);
        size_t size = sizeof header + (size_t)header.text_bytes + header.number_bytes;
        const char *text = at + sizeof header;
        if (size > left || !header.text_bytes || text[header.text_bytes - 1] ||
            !(header.form ? add_value(log, header, text) : add_stream(log, text)))
            break;
        at += size;
        left -= size;
    }
    return log;
}

void value_log_free(ValueLog *log) {
    g_ptr_array_unref(log->values);
    g_hash_table_unref(log->by_key);
    g_ptr_array_unref(log->streams);
    g_clear_pointer(&log->file, g_mapped_file_unref);
    g_free(log);
}

static int compare_index(const void *index, const void *value) {
    guint own = (*(LoggedValue *const *)value)->index;
    return (*(const guint *)index > own) - (*(const guint *)index < own);
}

const LoggedValue *value_stream_find(const ValueStream *stream, guint index) {
    LoggedValue **found = stream && stream->values->len
                              ? bsearch(&index, stream->values->pdata, stream->values->len,
                                        sizeof(void *), compare_index)
                              : NULL;
    return found ? *found : NULL;
}

guint value_stream_count(const ValueStream *stream) {
    const LoggedValue *last = array_at(stream->values, stream->values->len - 1);
    return last ? last->index + last->count : 0;
}
