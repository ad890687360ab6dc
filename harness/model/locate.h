/* From what the user typed (a file, a prefix or a folder) to the files of one model. */
#pragma once

#include "base/error.h"
#include "model/format.h"

typedef enum {
    CHOOSE_SOLE,    /* the format that is there; an error if both are */
    CHOOSE_PREFER,  /* the query's format if both are there */
    CHOOSE_REQUIRE, /* the query's format, as Paddle does under a mode */
} FormatChoice;

typedef struct {
    FormatChoice choice;
    ModelFormat format;
    const char *model_filename;  /* within the folder; optional */
    const char *params_filename; /* beside the graph; optional */
} ModelQuery;

#define PARAMS_SUFFIX ".pdiparams"
#define INFO_SUFFIX ".pdiparams.info"

/* Every char * result is the caller's to free. */
char *locate_graph(const char *path, const ModelQuery *query, GError **error);

/* The combined parameter file of a graph. *params is NULL if it has none. */
bool locate_params(const char *graph, const ModelQuery *query, char **params, GError **error);

/* The .info file, or the file that holds one parameter alone; NULL if there is none. */
char *locate_info(const char *graph, const char *params);
char *locate_variable(const char *graph, const char *name);

/* The path without the suffix of a model's file, if it has one. */
char *locate_prefix(const char *path);
