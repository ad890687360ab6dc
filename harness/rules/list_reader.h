/* What the readers of the three shapes of list share. */
#pragma once

#include "rules/lists.h"

typedef struct {
    const char *text;
    List *list;
    GPtrArray *seen; /* the names of all the lists in the text, for messages */
    bool found;      /* list->name is one of them */

    /* Private: how far lines have been counted. */
    const char *counted;
    int line;
} ListReader;

/* Takes the glob. Entries are added in the order of the text. */
ListEntry *reader_add(ListReader *reader, char *glob, const char *start, const char *end);

/* Takes the message. `at` is the place to blame. */
void reader_flaw(ListReader *reader, const char *at, char *message, Span span, const char *mended);

bool reader_fail(ListReader *reader, const char *at, const char *message, GError **error);

/* Notes a list's name, and tells whether it is the wanted one. */
bool reader_meets(ListReader *reader, const char *name, size_t length);

static inline Span reader_span(const ListReader *reader, const char *start, const char *end) {
    return (Span){start - reader->text, end - reader->text};
}

bool list_read_python(ListReader *reader, GError **error);
bool list_read_shell(ListReader *reader, GError **error);
