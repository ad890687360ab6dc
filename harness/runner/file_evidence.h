/* What has been observed of one file's cells, kept for as long as the file has jobs. */
#pragma once

#include "plan/resolve_cases.h"
#include "runner/job.h"
#include "trees/visit.h"

typedef struct {
    PlannedCell *planned;
    const char *placed_by; /* for Cell.placed_by */
    const char *mode;      /* of its process */
    GArray *tries;         /* of Evidence */
    bool in_mismatch;
    GPtrArray *calls; /* these two are for the Cell to take */
    char *reached;
} CellEvidence;

typedef struct FileEvidence FileEvidence;

/* Called when a try has all its evidence, and is the last of cell->tries. */
typedef void EvidenceComplete(void *data, CellEvidence *cell);

FileEvidence *file_evidence_new(EvidenceComplete *on_complete, void *data);
void file_evidence_free(FileEvidence *file);

/* A pass with values is complete only when its round has ended in every column. */
void file_evidence_add(FileEvidence *file, const Job *job, const PlannedCell *planned,
                       const Observation *observation);

/* From a job that file_evidence_end_round asked for. */
void file_evidence_add_rerun(FileEvidence *file, const Job *job, const PlannedCell *planned,
                             const Observation *observation);

/* Before the job is closed: the files of its working tree. */
void file_evidence_add_files(FileEvidence *file, const Job *job, Visit *visit);

/* One process has got past a row that is expected to fail. The row passes if, by the end of the
 * round, it has not failed in another and nothing was left unrun. */
void file_evidence_add_clean_row(FileEvidence *file, const ProcessSpec *spec,
                                 const PlannedCell *row, int round);

/* Compares the round's values, and completes the tries that have waited. If it returns jobs
 * instead of NULL, run those and call it again. */
GPtrArray *file_evidence_end_round(FileEvidence *file, int round);

/* Every CellEvidence that has a try, borrowed. */
GPtrArray *file_evidence_cells(const FileEvidence *file);
