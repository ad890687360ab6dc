/* Holds a graph's ops against those that each release has. */

#include "base/array.h"
#include "model/findings.h"
#include "model/op_table.h"

#include <string.h>

typedef enum {
    OPS_UNKNOWN,
    OPS_ABSENT,
    OPS_REFUSED_BY_OLDER,
    OPS_REFUSED_BY_NEWER,
    OPS_KINDS
} OpFault;

enum { FIRST_WITH_PIR = 1, EVERY_RELEASE = (1 << RELEASE_COUNT) - 1, MAX_NAMED_OPS = 20 };

/* The op types that have each fault, by the set of releases that it stops. */
typedef struct {
    GPtrArray *types[OPS_KINDS][EVERY_RELEASE + 1];
} OpFaults;

static void add_fault(OpFaults *faults, OpFault fault, unsigned releases, const char *type) {
    GPtrArray **types = &faults->types[fault][releases];
    if (releases && !*types)
        *types = g_ptr_array_new();
    if (releases && (*types)->len <= MAX_NAMED_OPS)
        g_ptr_array_add(*types, (*types)->len < MAX_NAMED_OPS ? (char *)type : "others");
}

static const char *attribute_type(char **form, const char *name) {
    for (char **word = form + 2; *word; word++)
        if (g_str_has_prefix(*word, name) && (*word)[strlen(name)] == ':')
            return *word + strlen(name) + 1;
    return NULL;
}

/* A reader passes over attributes that it does not know, and over the type of an empty list. */
static bool can_read(const Graph *graph, const char *type, char **reader, char **writer) {
    if (reader == writer || !reader[1] || !writer[1])
        return true;
    bool fits = g_str_equal(reader[0], writer[0]) && g_str_equal(reader[1], writer[1]);
    for (char **word = reader + 2; *word; word++) {
        g_autofree char *name = g_strndup(*word, strcspn(*word, ":"));
        g_autofree char *key = g_strconcat(type, " ", name, NULL);
        const char *written = attribute_type(writer, name);
        bool is_empty =
            written && *written == '[' && !g_hash_table_contains(graph->filled_lists, key);
        fits = fits && written && (is_empty || g_str_equal(written, attribute_type(reader, name)));
    }
    return fits;
}

/* Version N of the format is that of Paddle 3.(N-1). */
static void check_forms(OpFaults *faults, const Graph *graph, const char *type,
                        const OpHistory *op) {
    size_t writer = CLAMP(graph->version, FIRST_WITH_PIR, RELEASE_COUNT - 1);
    while (!op->forms[writer] && writer < RELEASE_COUNT - 1)
        writer++;
    unsigned refusing[2] = {0};
    bool is_patched = false;
    char **written = op->forms[writer];
    for (size_t reader = FIRST_WITH_PIR; written && reader < RELEASE_COUNT; reader++) {
        is_patched |= reader > writer && op->patched[reader];
        if (op->forms[reader] && !is_patched && !can_read(graph, type, op->forms[reader], written))
            refusing[reader > writer] |= 1U << reader;
    }
    add_fault(faults, OPS_REFUSED_BY_OLDER, refusing[0], type);
    add_fault(faults, OPS_REFUSED_BY_NEWER, refusing[1], type);
}

/* These come with the format, and no wheel lists them. */
static bool is_structural(const Graph *graph, const char *type) {
    return graph->format == FORMAT_PIR
               ? !g_str_has_prefix(type, "pd_op.") && !g_str_has_prefix(type, "custom_op.")
               : g_str_equal(type, "feed") || g_str_equal(type, "fetch");
}

static void check_op(OpFaults *faults, const Graph *graph, const char *type) {
    const OpHistory *op = op_history(type);
    bool is_pir = graph->format == FORMAT_PIR;
    unsigned absent = 0;
    for (size_t i = is_pir ? FIRST_WITH_PIR : 0; i < RELEASE_COUNT; i++)
        absent |= (unsigned)(!op || !op->forms[i]) << i;
    add_fault(faults, op ? OPS_ABSENT : OPS_UNKNOWN, absent, type);
    if (op && is_pir)
        check_forms(faults, graph, type, op);
}

static void report_fault(GPtrArray *findings, const Graph *graph, OpFault fault, unsigned releases,
                         const char *ops) {
    int first = g_bit_nth_lsf(releases, -1);
    int last = g_bit_nth_msf(releases, -1);
    bool reaches_newest = last == RELEASE_COUNT - 1;
    const char *since = release_name(known_releases[first]);
    const char *until = release_name(known_releases[last]);
    const char *working =
        release_name(known_releases[reaches_newest ? MAX(first - 1, 0) : last + 1]);
    g_autofree char *cure =
        g_strdup_printf("Load it with Paddle %s%s, or export it with the Paddle that will load it.",
                        working, reaches_newest ? "" : " or later");
    ModelFinding finding = {
        NULL, SEVERITY_WARNING, {RUNNING_LOADERS, .spared = ~releases}, .cure = cure};
    if (fault == OPS_UNKNOWN) {
        finding.id = "unknown-op";
        finding.cure = NULL;
        findings_add(findings, finding,
                     "No release from 2.6 to 3.3 has the op %s. It is a custom op, or comes from "
                     "another Paddle.",
                     ops);
    } else if (fault == OPS_ABSENT && reaches_newest) {
        finding.id = "op-removed";
        findings_add(findings, finding, "Paddle %s has dropped the built-in op %s.", since, ops);
    } else if (fault == OPS_ABSENT) {
        finding.id = graph->format == FORMAT_PIR ? "pir-op-too-new" : "op-too-new";
        findings_add(findings, finding, "Paddle %s lacks the op %s, which Paddle %s has.", until,
                     ops, working);
    } else if (fault == OPS_REFUSED_BY_OLDER) {
        finding.id = "pir-op-too-new";
        findings_add(findings, finding,
                     "This file has the newer attributes of %s. Paddle before %s crashes on them, "
                     "or rejects them "
                     "with a message such as \"Type of attribute: strides is not right\".",
                     ops, working);
    } else {
        finding.id = "pir-op-changed";
        findings_add(findings, finding,
                     "Paddle %s changed %s, and does not update an older file as it reads it.",
                     since, ops);
    }
}

void findings_of_ops(GPtrArray *findings, const Graph *graph) {
    OpFaults faults = {0};
    for (GTreeNode *node = g_tree_node_first(graph->op_counts); node; node = g_tree_node_next(node))
        if (!is_structural(graph, g_tree_node_key(node)))
            check_op(&faults, graph, g_tree_node_key(node));
    for (OpFault fault = 0; fault < OPS_KINDS; fault++) {
        for (unsigned releases = EVERY_RELEASE; releases; releases--) {
            g_autoptr(GPtrArray) types = faults.types[fault][releases];
            g_autofree char *ops = types ? array_join(types, ", ") : NULL;
            if (ops)
                report_fault(findings, graph, fault, releases, ops);
        }
    }
}
