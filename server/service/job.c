#include "service/job.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

/* In bytes. Only the pages that a job touches take memory. A stack that overflows faults in its
 * guard. */
#define STACK_SIZE ((size_t)2 << 20)
#define GUARD_SIZE ((size_t)256 << 10)

struct Job {
    ucontext_t own, caller;
    char *mapping; /* the guard, and above it the stack */
    JobBody *body; /* NULL once it has returned */
    void *context;
    JobLock *held;
    Job *next; /* in the one queue that it is in */
};

/* makecontext passes only ints to its function. */
static _Thread_local Jobs *starting;

static void enqueue(JobQueue *queue, Job *job)
{
    job->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = job;
    queue->last = job;
}

static Job *dequeue(JobQueue *queue)
{
    Job *job = queue->first;
    if (job)
        queue->first = job->next;
    return job;
}

static void job_free(Job *job)
{
    if (job)
        munmap(job->mapping, GUARD_SIZE + STACK_SIZE);
    free(job);
}

static Job *job_create(void)
{
    Job *job = calloc(1, sizeof *job);
    if (!job)
        return NULL;
    job->mapping = mmap(NULL, GUARD_SIZE + STACK_SIZE, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (job->mapping == MAP_FAILED) {
        free(job);
        return NULL;
    }
    if (mprotect(job->mapping + GUARD_SIZE, STACK_SIZE, PROT_READ | PROT_WRITE) == 0)
        return job;
    job_free(job);
    return NULL;
}

/* As swapcontext, which AddressSanitizer warns of in the log. */
static void switch_context(ucontext_t *from, const ucontext_t *to)
{
    volatile bool has_left = false;
    getcontext(from);
    if (has_left)
        return;
    has_left = true;
    setcontext(to);
}

static void suspend(Jobs *jobs)
{
    switch_context(&jobs->running->own, &jobs->running->caller);
}

static void pause_if_due(Pacer *pacer)
{
    Jobs *jobs = (Jobs *)pacer;
    if (!jobs_slice_is_over(jobs))
        return;
    enqueue(&jobs->ready, jobs->running);
    suspend(jobs);
}

static void begin_slice(Jobs *jobs)
{
    if (jobs->read_ms)
        jobs->slice_ends_ms = jobs->read_ms() + SLICE_MS;
}

static void run(Jobs *jobs, Job *job)
{
    jobs->running = job;
    jobs->pacer.pause = pause_if_due;
    switch_context(&job->caller, &job->own);
    jobs->running = NULL;
    jobs->pacer.pause = NULL;
    if (job->body)
        return;
    job_free(jobs->spare);
    jobs->spare = job;
}

static void enter(void)
{
    Jobs *jobs = starting;
    Job *job = jobs->running;
    job->body(job->context);
    job_unlock_all(jobs);
    job->body = NULL;
}

static void prepare(Job *job)
{
    getcontext(&job->own);
    job->own.uc_stack = (stack_t){.ss_sp = job->mapping + GUARD_SIZE, .ss_size = STACK_SIZE};
    job->own.uc_link = &job->caller;
    makecontext(&job->own, enter, 0);
}

bool job_start(Jobs *jobs, JobBody *body, void *context)
{
    Job *job = jobs->spare ? jobs->spare : job_create();
    if (!job)
        return false;
    jobs->spare = NULL;
    job->body = body;
    job->context = context;
    prepare(job);
    starting = jobs;
    begin_slice(jobs);
    run(jobs, job);
    return true;
}

void jobs_resume(Jobs *jobs)
{
    if (!jobs_are_ready(jobs))
        return;
    begin_slice(jobs);
    do
        run(jobs, dequeue(&jobs->ready));
    while (jobs_are_ready(jobs) && !jobs_slice_is_over(jobs));
}

void jobs_finish(Jobs *jobs)
{
    while (jobs_are_ready(jobs))
        jobs_resume(jobs);
    job_free(jobs->spare);
    jobs->spare = NULL;
}

static void grant(JobLock *lock, Job *job)
{
    lock->holder = job;
    lock->next_held = job->held;
    job->held = lock;
}

void job_wait(Jobs *jobs, JobQueue *queue)
{
    enqueue(queue, jobs->running);
    suspend(jobs);
}

void job_wake_all(Jobs *jobs, JobQueue *queue)
{
    while (queue->first)
        enqueue(&jobs->ready, dequeue(queue));
}

bool job_lock(Jobs *jobs, JobLock *lock)
{
    Job *job = jobs->running;
    if (!job || lock->holder == job)
        return true;
    if (!lock->holder) {
        grant(lock, job);
        return true;
    }
    job_wait(jobs, &lock->waiting);
    return job->held == lock;
}

void job_unlock_all(Jobs *jobs)
{
    Job *job = jobs->running;
    while (job && job->held) {
        JobLock *lock = job->held;
        job->held = lock->next_held;
        lock->holder = NULL;
        /* Handed straight on, so that one who asks again and again can't keep the others out. */
        Job *next = dequeue(&lock->waiting);
        if (next) {
            grant(lock, next);
            enqueue(&jobs->ready, next);
        }
    }
}

void job_abolish_lock(Jobs *jobs, JobLock *lock)
{
    job_wake_all(jobs, &lock->waiting);
    if (!lock->holder)
        return;
    JobLock **link = &lock->holder->held;
    while (*link != lock)
        link = &(*link)->next_held;
    *link = lock->next_held;
}
