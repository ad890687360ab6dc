#include "reuse/tracer/python_hooks.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* The few parts of Python's C interface that are needed. They are the same from 3.9 on, and are
 * absent in a process that is not Python. */
typedef struct {
    const char *name;
    PythonObject *(*function)(PythonObject *self, PythonObject *arguments);
    int flags;
    const char *documentation;
} PythonMethod;

#define PYTHON __attribute__((weak, visibility("default")))
// NOLINTBEGIN(readability-identifier-naming)
PYTHON int PySys_AddAuditHook(int (*hook)(const char *, PythonObject *, void *), void *data);
PYTHON PythonObject *PyObject_GetAttrString(PythonObject *object, const char *name);
PYTHON PythonObject *PyObject_CallObject(PythonObject *function, PythonObject *arguments);
PYTHON PythonObject *PyObject_Type(PythonObject *object);
PYTHON PythonObject *PyTuple_GetItem(PythonObject *tuple, ssize_t index);
PYTHON ssize_t PyTuple_Size(PythonObject *tuple);
PYTHON PythonObject *PyFunction_GetCode(PythonObject *function);
PYTHON PythonObject *PyCFunction_NewEx(PythonMethod *method, PythonObject *self,
                                       PythonObject *module);
PYTHON const char *PyUnicode_AsUTF8(PythonObject *text);
PYTHON long PyLong_AsLong(PythonObject *number);
PYTHON void PyErr_Clear(void);
PYTHON void Py_IncRef(PythonObject *object);
PYTHON void Py_DecRef(PythonObject *object);
PYTHON extern char PyCode_Type[];
// NOLINTEND(readability-identifier-naming)

enum {
    TAKES_A_TUPLE = 1,
    IS_FUNCTION = 1,
    MAX_FUNCTIONS = 1 << 22,
    BATCH_BYTES = 1 << 16,
    LISTED_SLOTS = 1 << 16
};

typedef struct {
    const char *code; /* NULL once it has been logged */
    const char *path;
    long line;
} KnownFunction;

static KnownFunction *known;
static size_t known_count;
static int counter_offset;
static short counter_when_unused;
static char library_folder[PATH_MAX];
static bool counts_inspecting;
static uint64_t listed[LISTED_SLOTS];
static size_t listed_count, listed_read;
static pid_t open_process; /* whose part of the log has begun and not ended */

static bool is_code(PythonObject *object) {
    if (!object)
        return false;
    PythonObject *type = PyObject_Type(object);
    Py_DecRef(type);
    return (char *)type == PyCode_Type;
}

/* Borrowed: a code object keeps these attributes alive. */
static PythonObject *attribute(PythonObject *code, const char *name) {
    PythonObject *value = PyObject_GetAttrString(code, name);
    Py_DecRef(value);
    return value;
}

static long number_attribute(PythonObject *code, const char *name) {
    PythonObject *value = PyObject_GetAttrString(code, name);
    long number = PyLong_AsLong(value);
    Py_DecRef(value);
    return number;
}

static const char *text_of(PythonObject *object) {
    const char *text = object ? PyUnicode_AsUTF8(object) : NULL;
    if (!text)
        PyErr_Clear();
    return text;
}

/* NULL for code that came from no file. */
static const char *file_of(PythonObject *code) {
    const char *path = text_of(attribute(code, "co_filename"));
    if (!path)
        event_log_once(EVENT_OBSTACLE, 0, "it imports a file whose name is not UTF-8");
    return path && *path && *path != '<' ? path : NULL;
}

/* Lambdas, comprehensions and class bodies are part of what encloses them. */
static bool is_def(PythonObject *code) {
    const char *name = text_of(attribute(code, "co_name"));
    return name && *name != '<' && number_attribute(code, "co_flags") & IS_FUNCTION;
}

static bool is_traced_by_function(const char *path) {
    return *path == '/' && (strncmp(path, library_folder, strlen(library_folder)) != 0 ||
                            strstr(path, "-packages/"));
}

typedef void CodeVisitor(PythonObject *code, const char *path);

static void visit_functions(PythonObject *code, const char *path, CodeVisitor *visit) {
    if (is_def(code))
        visit(code, path);
    PythonObject *constants = attribute(code, "co_consts");
    for (ssize_t i = 0, count = PyTuple_Size(constants); i < count; i++)
        if (is_code(PyTuple_GetItem(constants, i)))
            visit_functions(PyTuple_GetItem(constants, i), path, visit);
}

static void remember(PythonObject *code, const char *path) {
    if (!known || known_count == MAX_FUNCTIONS) {
        event_log_once(EVENT_READ, 0, path);
        return;
    }
    known[known_count] =
        (KnownFunction){(char *)code, path, number_attribute(code, "co_firstlineno")};
    known_count++;
}

static void log_function(PythonObject *code, const char *path) {
    event_log_once(EVENT_FUNCTION, number_attribute(code, "co_firstlineno"), path);
}

static void on_module(PythonObject *code) {
    const char *path = is_code(code) ? file_of(code) : NULL;
    if (path && !is_traced_by_function(path)) {
        /* Any other name is only a label. Its source was read, and logged, by some other path. */
        event_log_path(EVENT_READ, AT_FDCWD, *path == '/' ? path : NULL);
    } else if (path) {
        event_log_once(EVENT_MODULE, 0, path);
        if (counter_offset >= 0) {
            Py_IncRef(code); /* which keeps its functions and their path alive */
            visit_functions(code, path, remember);
        }
    }
}

void irmatrix_python_use(PythonObject *code) {
    const char *path = is_code(code) ? file_of(code) : NULL;
    if (path && is_traced_by_function(path))
        visit_functions(code, path, log_function);
}

static int on_audit(const char *event, PythonObject *arguments, void *unused) {
    if (!event_log_is_on())
        return 0;
    if (strcmp(event, "exec") == 0) {
        on_module(PyTuple_GetItem(arguments, 0));
    } else if (counts_inspecting && strcmp(event, "object.__getattr__") == 0) {
        const char *name = text_of(PyTuple_GetItem(arguments, 1));
        if (name && strcmp(name, "__code__") == 0)
            irmatrix_python_use(PyFunction_GetCode(PyTuple_GetItem(arguments, 0)));
    } else if (!counts_inspecting && strcmp(event, "code.__new__") == 0) {
        /* A copy of a function has a counter of its own, which nothing reads. */
        const char *path = text_of(PyTuple_GetItem(arguments, 1));
        event_log_path(EVENT_READ, AT_FDCWD, path && *path == '/' ? path : NULL);
    } else if (strcmp(event, "ctypes.dlopen") == 0) {
        const char *path = text_of(PyTuple_GetItem(arguments, 0));
        event_log_path(EVENT_PROBE, AT_FDCWD, path && strchr(path, '/') ? path : NULL);
    } else {
        return 0;
    }
    PyErr_Clear(); /* sys.audit raises any event, with any arguments */
    return 0;
}

void irmatrix_python_begin(int counts_inspection) {
    counts_inspecting = counts_inspection;
    open_process = getpid();
    event_log_write(EVENT_PYTHON_BEGIN, 0, "");
}

void python_hooks_resume(void) {
    if (event_log_is_on())
        irmatrix_python_begin(counts_inspecting);
}

void irmatrix_python_install(int offset, int unused, const char *standard_library) {
    counter_offset = offset;
    counter_when_unused = (short)unused;
    strncpy(library_folder, standard_library, sizeof library_folder - 1);
    void *table = mmap(NULL, MAX_FUNCTIONS * sizeof *known, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    known = table == MAP_FAILED ? NULL : table;
    PySys_AddAuditHook(on_audit, NULL);
    pthread_atfork(NULL, NULL, python_hooks_resume);
}

/* sys.monitoring adds a function to the table only when it starts. */
static bool has_run(const KnownFunction *function) {
    return counter_offset < 0 ||
           *(const short *)(function->code + counter_offset) != counter_when_unused;
}

static void flush_functions(void) {
    static char batch[BATCH_BYTES];
    size_t used = 0;
    for (KnownFunction *function = known; function < known + known_count; function++) {
        if (!function->code || !has_run(function))
            continue;
        function->code = NULL;
        used += event_format(batch + used, sizeof batch - used, EVENT_FUNCTION, function->line,
                             function->path);
        if (used > sizeof batch - 2 * (size_t)PATH_MAX) {
            event_log_append(batch, used);
            used = 0;
        }
    }
    if (used)
        event_log_append(batch, used);
}

/* After vfork the process is another, and its memory is still its parent's. */
bool irmatrix_python_end(void) {
    if (open_process != getpid() || !event_log_is_on())
        return false;
    open_process = 0;
    flush_functions();
    event_log_write(EVENT_PYTHON_END, 0, "");
    return true;
}

/* Python reports a function once, and the log may be off then. So it waits for the next flush. */
static PythonObject *on_function_start(PythonObject *disable, PythonObject *arguments) {
    PythonObject *code = PyTuple_GetItem(arguments, 0);
    const char *path = file_of(code);
    if (path && is_traced_by_function(path) && is_def(code)) {
        Py_IncRef(code); /* which keeps its path alive */
        remember(code, path);
    }
    Py_IncRef(disable);
    return disable;
}

PythonObject *irmatrix_python_start_callback(PythonObject *disable) {
    static PythonMethod method = {"on_function_start", on_function_start, TAKES_A_TUPLE};
    return PyCFunction_NewEx(&method, disable, NULL);
}

/* A copy of os.environ lists each name and reads them in that order, which "*" stands for already.
 * Any other read is by name. */
static PythonObject *on_any_variable(PythonObject *original, PythonObject *arguments) {
    event_log_once(EVENT_VARIABLE, 0, "*");
    PythonObject *decoded = PyObject_CallObject(original, arguments);
    const char *name = decoded ? text_of(decoded) : NULL;
    if (name)
        listed[listed_count++ % LISTED_SLOTS] = text_digest(name, open_process);
    return decoded;
}

static PythonObject *on_variable(PythonObject *original, PythonObject *arguments) {
    const char *name = text_of(PyTuple_GetItem(arguments, 0));
    if (name && listed_read < listed_count &&
        listed[listed_read % LISTED_SLOTS] == text_digest(name, open_process)) {
        listed_read++;
    } else {
        listed_read = listed_count;
        event_log_once(EVENT_VARIABLE, 0, name ? name : "*");
    }
    return PyObject_CallObject(original, arguments);
}

PythonObject *irmatrix_python_variable_callback(PythonObject *original, int reads_all) {
    static PythonMethod methods[] = {{"encodekey", on_variable, TAKES_A_TUPLE},
                                     {"decodekey", on_any_variable, TAKES_A_TUPLE}};
    return PyCFunction_NewEx(&methods[reads_all != 0], original, NULL);
}
