/* Reads the values that the driver logged for one case. driver/PROTOCOL.md has the format. */
#pragma once

#include "compare/numbers.h"

#include <glib.h>

typedef enum {
    ROLE_EXIT,   /* it left Paddle as an array or as text, */
    ROLE_NUMBER, /* or as Python's numbers, which do not show its dtype */
    ROLE_INPUT,  /* of a traced call */
    ROLE_RESULT,
} ValueRole;

/* What one place in the project got, each time that it was reached. */
typedef struct {
    char *key;        /* the same in every column */
    const char *file; /* interned and absolute */
    int line;
    char *call; /* its source text */
    ValueRole role;
    GPtrArray *values; /* of LoggedValue, by rising index */
} ValueStream;

/* A summary has the least, greatest and mean element of each block of a large tensor. A bucket has
 * those three for several values in a row. */
typedef enum { FORM_WHOLE = 1, FORM_SUMMARY, FORM_BUCKET } LogForm;

typedef struct {
    const ValueStream *stream;
    LogForm form;
    guint index, count; /* which of the stream's values it stands for */
    guint call;         /* the traced call that it belongs to, or 0 */
    guint producer;     /* the traced call that made it, or 0 */
    const Dtype *dtype;
    const char *shape;
    Elements elements;
    size_t length; /* in elements */
} LoggedValue;

typedef struct {
    GMappedFile *file;
    GPtrArray *streams;
    GHashTable *by_key;
    GPtrArray *values; /* in the order in which they came */
} ValueLog;

/* A file that is missing or damaged gives as many values as can be read. */
ValueLog *value_log_read(const char *path);
void value_log_free(ValueLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ValueLog, value_log_free)

/* NULL if the stream, which may be NULL, has no value with this index. */
const LoggedValue *value_stream_find(const ValueStream *stream, guint index);

/* How many values it stands for. */
guint value_stream_count(const ValueStream *stream);

static inline bool value_is_exit(const LoggedValue *value) {
    return value->stream->role == ROLE_EXIT || value->stream->role == ROLE_NUMBER;
}
