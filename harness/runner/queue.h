/* Decides which job may start next: by rank, within the serial, parallel and resource rules. */
#pragma once

#include "runner/job.h"

typedef struct Queue Queue;

/* What the queue needs to know of the fork servers, and to tell them. */
typedef struct {
    bool (*is_ready)(void *data, const ProcessSpec *spec);
    bool (*is_warming)(void *data, const ProcessSpec *spec);
    void (*count_need)(void *data, const ProcessSpec *spec, int change);
    void *data;
} ServerHooks;

Queue *queue_new(ServerHooks servers);

/* It must be empty. */
void queue_free(Queue *queue);

/* A run's first jobs are added in the order of their ranks. Jobs that follow from one that has run
 * are `urgent`: they go ahead of their kind, so that a file that has been begun is finished. */
void queue_add(Queue *queue, Job *job, bool urgent);
bool queue_is_empty(const Queue *queue);

/* Whether a job waits that needs the same kind of process. */
bool queue_has_like(const Queue *queue, const Job *job);

/* The best job that may start now in one of `slots`, or NULL. It counts as running until
 * queue_release. */
Job *queue_start_next(Queue *queue, int slots);
void queue_release(Queue *queue, const Job *job);

/* Any job, without starting it; NULL when none is left. */
Job *queue_drop_next(Queue *queue);
