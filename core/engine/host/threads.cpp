#include "core/engine/host/threads.h"

#include <ATen/Context.h>

#include <atomic>
#include <chrono>
#include <deque>
#include <exception>
#include <thread>

namespace lrlab {
namespace {

struct Job {
    void (*call)(const void* work, int index);
    const void* work;
    std::atomic<int> unfinished;
    std::atomic_flag failed;
    std::exception_ptr failure;

    void run(int index) {
        try {
            const FlushingDenormals flushing;
            call(work, index);
        } catch (...) {
            if (!failed.test_and_set()) {
                failure = std::current_exception();
            }
        }
        --unfinished;
    }
};

/// A thread that is offered the same index of each job, so that its values stay in its core's cache.
class alignas(64) Helper {
public:
    explicit Helper(int index) : index_(index), thread_([this] { serve(); }) {}
    ~Helper() { offer(dismissal_); }

    void offer(Job& job) {
        offered_ = &job;
        offered_.notify_one();
    }

    /// Does its part on the calling thread, unless it has begun on it.
    void relieve() {
        if (Job* const job = offered_.exchange(nullptr)) {
            job->run(index_);
        }
    }

private:
    void serve() {
        for (;;) {
            // The next layer's job comes sooner than a sleeping thread wakes.
            const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
            while (!offered_ && std::chrono::steady_clock::now() < until) {
                std::this_thread::yield();
            }
            offered_.wait(nullptr);
            Job* const job = offered_.exchange(nullptr);
            if (job == &dismissal_) {
                return;
            }
            if (job) {
                job->run(index_);
            }
        }
    }

    int index_;
    Job dismissal_{};
    std::atomic<Job*> offered_ = nullptr;
    std::jthread thread_;
};

} // namespace

void runOnThreads(int count, void (*call)(const void* work, int index), const void* work) {
    if (count == 1) {
        call(work, 0);
        return;
    }
    thread_local std::deque<Helper> helpers;
    while (std::ssize(helpers) < count - 1) {
        helpers.emplace_back(static_cast<int>(helpers.size()) + 1);
    }
    Job job{.call = call, .work = work, .unfinished = count};
    std::for_each_n(helpers.begin(), count - 1, [&](Helper& helper) { helper.offer(job); });
    job.run(0);
    std::for_each_n(helpers.begin(), count - 1, [](Helper& helper) { helper.relieve(); });
    while (job.unfinished > 0) {
        std::this_thread::yield();
    }
    if (job.failure) {
        std::rethrow_exception(job.failure);
    }
}

namespace {
thread_local int flushers = 0;
}

FlushingDenormals::FlushingDenormals() {
    if (flushers++ == 0) {
        at::Context::setFlushDenormal(true);
    }
}

FlushingDenormals::~FlushingDenormals() {
    if (--flushers == 0) {
        at::Context::setFlushDenormal(false);
    }
}

} // namespace lrlab
