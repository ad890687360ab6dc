/* One way in which the files of two runs of a case are not alike. */
#pragma once

#include "compare/pair_text.h"
#include "written/products.h"

/* The gravest first. */
typedef enum {
    CONTRAST_PRESENCE, /* only one run has the file */
    CONTRAST_NAME,
    CONTRAST_FORM, /* it is empty or damaged, or an entry is gone or has another dtype or shape */
    CONTRAST_REALS,
    CONTRAST_WHOLES,
    CONTRAST_BYTES,  /* of a file that is not read */
    CONTRAST_FORMAT, /* of an export */
    CONTRAST_UNREAD, /* its numbers could not be compared */
} ContrastKind;

typedef struct {
    ContrastKind kind;
    bool counts; /* false if it is within the tolerance, or is never a failure */
    bool is_plain;
    bool follows_numbers; /* other numbers in the input could bring it about */
    bool may_be_scratch;  /* a library may leave anything in the temporary folder */
    const char *suffix;   /* interned */
    double gap;           /* of numbers: the largest difference */

    const WrittenFile *of;
    char *key;       /* the same in each comparison with this reference run */
    char *file_name; /* as it is shown */
    char *subject;   /* that, or "ENTRY in" that */
    char *text;
    json_t *detail; /* for Cell.difference */
    const char *file;
    int line;
} Contrast;

/* The comparison of two runs, as it goes. */
typedef struct {
    ColumnNames names;
    Tolerance tolerance; /* as in value_pairs_new */
    bool is_of_inputs;   /* so every file counts, and one that is not read counts by its bytes */
    GPtrArray *contrasts;
    bool has_compared_numbers;
} Contrasting;

GPtrArray *contrasts_new(void);

/* Adds one that counts. `product` is the reference's, if that has the file. `entry` may be NULL. */
G_GNUC_PRINTF(5, 6)
Contrast *contrast_add(Contrasting *contrasting, ContrastKind kind, const Product *product,
                       const char *entry, const char *format, ...);
