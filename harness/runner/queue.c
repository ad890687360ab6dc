#include "runner/queue.h"

#include "base/array.h"

/* Jobs that wait for the same things, so that a choice looks at each kind once. */
typedef struct {
    const char *server_key;
    bool serial;
    const Rule *limit; /* a parallel rule with max= */
    const Rule *resource;
    GQueue jobs;
} Lane;

struct Queue {
    ServerHooks servers;
    GPtrArray *lanes; /* none is empty */
    GHashTable *lane_set;
    GHashTable *in_use; /* counts by Rule, by TestFile and by a resource's interned NAME=VALUE */
    int running;
    bool serial_running;
};

static guint lane_hash(const void *pointer) {
    const Lane *lane = pointer;
    return g_direct_hash(lane->server_key) * 31 + g_direct_hash(lane->limit) * 7 +
           g_direct_hash(lane->resource) + lane->serial;
}

static gboolean lane_equal(const void *first, const void *second) {
    const Lane *a = first;
    const Lane *b = second;
    return a->server_key == b->server_key && a->serial == b->serial && a->limit == b->limit &&
           a->resource == b->resource;
}

static Lane kind_of(const Job *job) {
    const Policy *policy = &job->spec->policy;
    const Rule *parallel = policy_rule(policy, ACTION_PARALLEL);
    return (Lane){job->spec->server_key, policy->by[ACTION_SERIAL] != NULL,
                  parallel && parallel->max ? parallel : NULL, job->spec->resource_rule};
}

Queue *queue_new(ServerHooks servers) {
    Queue *queue = g_new(Queue, 1);
    *queue = (Queue){servers, g_ptr_array_new_with_free_func(g_free),
                     g_hash_table_new(lane_hash, lane_equal), g_hash_table_new(NULL, NULL)};
    return queue;
}

void queue_free(Queue *queue) {
    g_hash_table_unref(queue->lane_set);
    g_ptr_array_unref(queue->lanes);
    g_hash_table_unref(queue->in_use);
    g_free(queue);
}

void queue_add(Queue *queue, Job *job, bool urgent) {
    Lane kind = kind_of(job);
    Lane *lane = g_hash_table_lookup(queue->lane_set, &kind);
    if (!lane) {
        lane = g_memdup2(&kind, sizeof kind);
        g_hash_table_add(queue->lane_set, lane);
        g_ptr_array_add(queue->lanes, lane);
    }
    (urgent ? g_queue_push_head : g_queue_push_tail)(&lane->jobs, job);
    queue->servers.count_need(queue->servers.data, job->spec, 1);
}

bool queue_is_empty(const Queue *queue) {
    return queue->lanes->len == 0;
}

bool queue_has_like(const Queue *queue, const Job *job) {
    Lane kind = kind_of(job);
    return g_hash_table_contains(queue->lane_set, &kind);
}

static int in_use(const Queue *queue, const void *what) {
    return GPOINTER_TO_INT(g_hash_table_lookup(queue->in_use, what));
}

static void use(Queue *queue, const void *what, int change) {
    g_hash_table_insert(queue->in_use, (void *)what, GINT_TO_POINTER(in_use(queue, what) + change));
}

static const char *resource_key(const Rule *rule, const char *value) {
    g_autofree char *key = g_strconcat(rule->variable, "=", value, NULL);
    return g_intern_string(key);
}

/* The values that a process could take now, or NULL. A value listed twice serves two processes. */
static GPtrArray *free_values(const Queue *queue, const Rule *rule) {
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_autoptr(GHashTable) listings = g_hash_table_new(NULL, NULL);
    EACH (char, value, rule->arguments) {
        const char *key = resource_key(rule, value);
        int earlier = GPOINTER_TO_INT(g_hash_table_lookup(listings, key));
        g_hash_table_insert(listings, (char *)key, GINT_TO_POINTER(earlier + 1));
        if (earlier >= in_use(queue, key))
            g_ptr_array_add(values, value);
        if ((int)values->len == rule->count)
            return g_steal_pointer(&values);
    }
    return NULL;
}

static GList *first_startable(Queue *queue, Lane *lane) {
    if (lane->resource) { /* its fork server depends on the values, so it cannot be warmed ahead */
        g_autoptr(GPtrArray) values = free_values(queue, lane->resource);
        if (!values)
            return NULL;
    } else if (!queue->servers.is_ready(queue->servers.data,
                                        ((Job *)lane->jobs.head->data)->spec)) {
        return NULL;
    }
    if (lane->limit && in_use(queue, lane->limit) >= lane->limit->max)
        return NULL;
    GList *link = lane->jobs.head;
    for (; link; link = link->next) {
        const ProcessSpec *spec = ((Job *)link->data)->spec;
        const Rule *parallel = policy_rule(&spec->policy, ACTION_PARALLEL);
        if (!parallel || !parallel->each || in_use(queue, spec->task.file) < parallel->each)
            break;
    }
    return link;
}

/* Serial jobs go together, so that the cores drain only once: last, unless they failed last time.
 */
static gint64 precedence(const Lane *lane, const Job *job) {
    gint64 shift = job->spec->task.failed_last ? G_MININT : G_MAXINT;
    return job->rank + (lane->serial ? shift : 0);
}

static Job *take(Queue *queue, Lane *lane, GList *link) {
    Job *job = link->data;
    g_queue_delete_link(&lane->jobs, link);
    if (g_queue_is_empty(&lane->jobs)) {
        g_hash_table_remove(queue->lane_set, lane);
        g_ptr_array_remove(queue->lanes, lane);
    }
    queue->servers.count_need(queue->servers.data, job->spec, -1);
    return job;
}

static void count_running(Queue *queue, const Job *job, int change) {
    Lane kind = kind_of(job);
    queue->running += change;
    queue->serial_running = kind.serial && change > 0;
    use(queue, kind.limit, change);
    use(queue, job->spec->task.file, change);
    EACH (char, value, job->held)
        use(queue, resource_key(kind.resource, value), change);
    queue->servers.count_need(queue->servers.data, job->effective_spec, change);
}

static void assign_resource(const Queue *queue, Job *job, const Rule *resource) {
    if (!resource) {
        job->effective_spec = process_spec_ref(job->spec);
        return;
    }
    job->held = free_values(queue, resource);
    g_autofree char *values = array_join(job->held, ",");
    job->effective_spec =
        process_spec_new(job->spec->plan, &job->spec->task, job->spec->column.to_static,
                         resource_key(resource, values));
}

/* Otherwise a short file takes the last slot just before the longest could. No core is idle
 * meanwhile, since the fork server is at work. */
static bool better_job_is_warming(const Queue *queue, gint64 best) {
    EACH (Lane, lane, queue->lanes) {
        const Job *job = lane->jobs.head->data;
        if (precedence(lane, job) < best &&
            queue->servers.is_warming(queue->servers.data, job->spec))
            return true;
    }
    return false;
}

Job *queue_start_next(Queue *queue, int slots) {
    if (queue->running >= slots)
        return NULL;
    Lane *best_lane = NULL;
    GList *best = NULL;
    EACH (Lane, lane, queue->lanes) {
        GList *link = first_startable(queue, lane);
        if (link && (!best || precedence(lane, link->data) < precedence(best_lane, best->data))) {
            best_lane = lane;
            best = link;
        }
    }
    if (!best || queue->serial_running || (best_lane->serial && queue->running))
        return NULL;
    bool is_last_slot = queue->running && queue->running == slots - 1;
    if (is_last_slot && better_job_is_warming(queue, precedence(best_lane, best->data)))
        return NULL;
    const Rule *resource = best_lane->resource;
    Job *job = take(queue, best_lane, best);
    assign_resource(queue, job, resource);
    count_running(queue, job, 1);
    return job;
}

void queue_release(Queue *queue, const Job *job) {
    count_running(queue, job, -1);
}

Job *queue_drop_next(Queue *queue) {
    Lane *lane = array_at(queue->lanes, 0);
    return lane ? take(queue, lane, lane->jobs.head) : NULL;
}
