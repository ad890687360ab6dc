#include "trees/keeper/tracing.h"

#include "base/array.h"
#include "trees/keeper/redirect.h"

#include <errno.h>
#include <sched.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* No process outlives the keeper, and none goes on with a call that it had not decided. */
    OPTIONS = PTRACE_O_EXITKILL | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD |
              PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC,
    END_OF_CALL = SIGTRAP | 0x80,
};

typedef struct {
    pid_t id;
    TracedProcess *process; /* NULL until its parent has told of it; it waits for that */
    bool is_in_call;        /* a changed one */
    Call call;

    /* LeakSanitizer stops its process's threads with ptrace, from a helper thread that asks not to
     * be traced. A thread has only one tracer, so the keeper lends them to it. */
    bool is_helper;
    pid_t borrower; /* the helper that waits for this thread */
} Thread;

/* ptrace ties a traced thread to one thread of the keeper's. */
typedef struct {
    GHashTable *threads; /* by id */
    pid_t first;
    LayerWriter *writer;
    GAsyncQueue *outcome;
} Tracer;

static int tracers;

static void process_clear(void *process) {
    g_clear_pointer(&((TracedProcess *)process)->listings, g_hash_table_unref);
    writer_unref(((TracedProcess *)process)->writer);
}

static TracedProcess *process_new(LayerWriter *writer) {
    return g_rc_box_dup(sizeof(TracedProcess),
                        &(TracedProcess){.writer = g_atomic_rc_box_acquire(writer)});
}

static void forget_call(Thread *thread) {
    g_free(thread->call.written);
    if (thread->call.lent > 0)
        close(thread->call.lent);
    thread->call = (Call){0};
    thread->is_in_call = false;
}

static void thread_free(void *data) {
    Thread *thread = data;
    forget_call(thread);
    if (thread->borrower)
        ptrace(PTRACE_CONT, thread->borrower, 0, 0);
    if (thread->process)
        g_rc_box_release_full(thread->process, process_clear);
    g_free(thread);
}

static Thread *find_thread(const Tracer *tracer, pid_t id) {
    return g_hash_table_lookup(tracer->threads, GINT_TO_POINTER(id));
}

static Thread *add_thread(Tracer *tracer, pid_t id, TracedProcess *process) {
    Thread *thread = NEW(Thread, .id = id, .process = process);
    g_hash_table_insert(tracer->threads, GINT_TO_POINTER(id), thread);
    return thread;
}

static void resume(const Thread *thread, int signal) {
    if (thread->borrower)
        ptrace(PTRACE_INTERRUPT, thread->id, 0, 0);
    ptrace(thread->is_in_call ? PTRACE_SYSCALL : PTRACE_CONT, thread->id, 0, signal);
}

static pid_t id_in_event(const Thread *thread) {
    unsigned long id = 0;
    ptrace(PTRACE_GETEVENTMSG, thread->id, 0, &id);
    return (pid_t)id;
}

static void on_birth(Tracer *tracer, const Thread *parent, bool is_thread) {
    pid_t id = id_in_event(parent);
    Thread *waiting = find_thread(tracer, id);
    Thread *child = waiting ? waiting : add_thread(tracer, id, NULL);
    if (child->process)
        g_rc_box_release_full(child->process, process_clear);
    child->process =
        is_thread ? g_rc_box_acquire(parent->process) : process_new(parent->process->writer);
    child->is_helper = parent->is_in_call;
    if (waiting)
        resume(child, 0);
}

/* Whichever thread made the call now has the id of its process. */
static void on_exec(Tracer *tracer, Thread *thread) {
    pid_t former = id_in_event(thread);
    if (former != thread->id)
        g_hash_table_remove(tracer->threads, GINT_TO_POINTER(former));
    forget_call(thread);
}

/* Returns whether the helper must wait. */
static bool on_helpers_ptrace(const Tracer *tracer, Thread *helper) {
    Call *call = &helper->call;
    Thread *wanted = find_thread(tracer, (pid_t)call_argument(call, 2));
    if (call_argument(call, 1) == PTRACE_DETACH)
        call->fate = CALL_IS_CHANGED;
    if (call_argument(call, 1) != PTRACE_ATTACH || !wanted ||
        ptrace(PTRACE_INTERRUPT, wanted->id, 0, 0) != 0)
        return false;
    wanted->borrower = helper->id;
    return true;
}

static void on_call(const Tracer *tracer, Thread *thread) {
    Call *call = &thread->call;
    call->process = thread->process;
    /* A filter of the program's own may stop it at other calls. */
    if (!tracee_load(&call->tracee, thread->id) || !(call->shape = path_call(call->tracee.number)))
        call_answer(call, -ENOSYS);
    else if (call->shape->kind == CALL_CLONE)
        call_set_argument(call, 1, call_argument(call, 1) & ~(Word)CLONE_UNTRACED);
    else if (call->shape->kind != CALL_PTRACE)
        redirect_begin(call);
    else if (thread->is_helper && on_helpers_ptrace(tracer, thread))
        return;
    if (call->fate == CALL_IS_ANSWERED)
        tracee_answer(&call->tracee, call->result);
    thread->is_in_call = call->fate == CALL_IS_CHANGED;
    if (thread->is_in_call)
        tracee_commit(&call->tracee);
    else
        forget_call(thread);
    resume(thread, 0);
}

static void on_end_of_call(Thread *thread) {
    Call *call = &thread->call;
    if (call->shape->kind == CALL_PTRACE)
        ptrace(PTRACE_SEIZE, (pid_t)call_argument(call, 2), 0, OPTIONS);
    tracee_restore(&call->tracee, redirect_end(call, tracee_result(&call->tracee)));
    forget_call(thread);
}

static void on_pause(Thread *thread, int signal) {
    if (thread->borrower) {
        ptrace(PTRACE_DETACH, thread->id, 0, 0);
        ptrace(PTRACE_CONT, thread->borrower, 0, 0);
        thread->borrower = 0;
    } else if (signal == SIGTRAP) {
        resume(thread, 0);
    } else {
        ptrace(PTRACE_LISTEN, thread->id, 0, 0); /* it stays stopped until it gets SIGCONT */
    }
}

static void on_stop(Tracer *tracer, Thread *thread, int status) {
    int event = status >> 16;
    int signal = WSTOPSIG(status);
    if (event == PTRACE_EVENT_SECCOMP) {
        on_call(tracer, thread);
        return;
    }
    if (event == PTRACE_EVENT_STOP) {
        on_pause(thread, signal);
        return;
    }
    if (event == PTRACE_EVENT_EXEC)
        on_exec(tracer, thread);
    else if (event)
        on_birth(tracer, thread, event == PTRACE_EVENT_CLONE);
    else if (signal == END_OF_CALL && thread->is_in_call)
        on_end_of_call(thread);
    resume(thread, event || signal == END_OF_CALL ? 0 : signal);
}

static void *trace(void *data) {
    g_autofree Tracer *tracer = data;
    tracer->threads = g_hash_table_new_full(NULL, NULL, NULL, thread_free);
    add_thread(tracer, tracer->first, process_new(tracer->writer));
    int error = ptrace(PTRACE_SEIZE, tracer->first, 0, OPTIONS) == 0 ? 0 : errno;
    g_async_queue_push(tracer->outcome, GINT_TO_POINTER(error + 1));
    g_async_queue_unref(tracer->outcome);
    int status;
    for (pid_t id; (id = TEMP_FAILURE_RETRY(waitpid(-1, &status, __WALL | __WNOTHREAD))) > 0;) {
        Thread *thread = find_thread(tracer, id);
        if (!WIFSTOPPED(status))
            g_hash_table_remove(tracer->threads, GINT_TO_POINTER(id));
        else if (!thread)
            add_thread(tracer, id, NULL);
        else if (thread->process)
            on_stop(tracer, thread, status);
    }
    g_hash_table_unref(tracer->threads);
    g_atomic_int_add(&tracers, -1);
    return NULL;
}

int tracing_attach(pid_t process, LayerWriter *writer) {
    g_autoptr(GAsyncQueue) outcome = g_async_queue_new();
    g_atomic_int_inc(&tracers);
    g_thread_unref(g_thread_new(
        "tracer", trace,
        NEW(Tracer, .first = process, .writer = writer, .outcome = g_async_queue_ref(outcome))));
    return GPOINTER_TO_INT(g_async_queue_pop(outcome)) - 1;
}

bool tracing_goes_on(void) {
    return g_atomic_int_get(&tracers) > 0;
}
