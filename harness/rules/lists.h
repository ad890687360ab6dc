/* Reads the lists that @FILE[:NAME] names, in place and without executing them. */
#pragma once

#include "rules/source.h"

typedef enum { SHAPE_LINES, SHAPE_PYTHON, SHAPE_SHELL } ListShape;

typedef struct {
    char *glob; /* the entry as a pattern */
    int line;
    Span name;     /* its text, less any quotes or anchors */
    Span whole;    /* with them, and with a Python entry's comma */
    bool sentinel; /* a shell list's own name, which keeps it from being empty */
} ListEntry;

/* A slip that makes the list's own language read it otherwise than it was meant. The entries are
 * read as they were meant. */
typedef struct {
    int line;
    char *message;
    Span span;
    char *mended; /* what should stand in the span */
} ListFlaw;

typedef struct {
    const char *path; /* interned */
    char *name;       /* NULL for a file with a name on each line */
    ListShape shape;
    GPtrArray *entries; /* of ListEntry */
    GPtrArray *flaws;   /* of ListFlaw */
} List;

/* `name` may be NULL. `path` names the text in errors, and its extension tells the language. */
List *lists_parse(const char *text, const char *path, const char *name, GError **error);
void lists_free(List *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(List, lists_free)
