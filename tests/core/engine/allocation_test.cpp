#include "core/client/run.h"
#include "core/engine/host/host_steps.h"
#include "tests/support/fixtures.h"

#include <ATen/Parallel.h>

#include <atomic>

using namespace lrlab;
using namespace lrlab::test;

namespace {
std::atomic<std::int64_t> allocations = 0;
}

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define LRLAB_MALLOC_IS_TAKEN
#endif
#endif

// Every tensor, even a view, starts with a call of this.
#ifdef LRLAB_MALLOC_IS_TAKEN
extern "C" void __sanitizer_malloc_hook(const volatile void*, std::size_t) { ++allocations; }
#else
extern "C" void* __libc_malloc(std::size_t size);
extern "C" void* malloc(std::size_t size) noexcept {
    ++allocations;
    return __libc_malloc(size);
}
#endif

class AllocationTest : public QObject {
    Q_OBJECT

    /// What a block of `steps` allocates, once the run is under way.
    static std::int64_t allocationsIn(const std::string& task, Step steps, bool byAutograd,
                                      const char* optimizer = R"("adamw")") {
        const PlanPtr plan = planOf(
            cat(task, R"(, "steps": 500, "lr": 1e-3, "clip_norm": 1, "ema": 0.9, "optimizer": {"kind": )",
                optimizer, "}"));
        const Dataset data(readRows(*plan->task->data, plan->taskInfo.data), plan->taskInfo.data, c10::kCPU);
        std::optional<RunState> state;
        Run(plan, [&](const Request& request) {
            if (const auto* start = std::get_if<request::Start>(&request)) {
                state.emplace(start->runs.front(), plan->taskInfo, &data, c10::kCPU, "");
            } else {
                state->table.add(std::get<request::Table>(request));
            }
        }).start();
        HostSteps host(*state, 1, byAutograd);
        state->step += std::ssize(host.take(3, Clock::time_point::max()).loss);
        const std::int64_t before = allocations;
        host.take(steps, Clock::time_point::max());
        return allocations - before;
    }

private slots:
    void theExplicitStepAllocatesNothing() {
        at::set_num_threads(1);
        // The list of losses doubles as it grows.
        constexpr std::int64_t forTheLosses = 8;
        QVERIFY(allocationsIn(spiralsTask, 128, true) > 1000);
        for (const char* optimizer :
             {R"("prodigy")", R"("lamb")", R"("schedule_free_adamw")", R"("ademamix", "cautious": true)"}) {
            QVERIFY2(allocationsIn(spiralsTask, 128, false, optimizer) <= forTheLosses, optimizer);
        }
        for (
            const char* data :
            {R"("spirals"}, "model": {"kind": "mlp", "norm": "batch")",
             R"("fashion-mnist", "batch_size": 2}, "model": {"kind": "cnn", "norm": "layer")",
             R"("text", "path": "LICENSE", "batch_size": 5}, "model": {"kind": "transformer", "width": 8)"}) {
            const std::string task =
                cat(R"("data": {"source": )", data, R"(, "activation": "gelu", "dropout": 0.1})");
            QVERIFY2(allocationsIn(task, 128, false) <= forTheLosses, data);
        }
    }
};

LRLAB_SUITE(AllocationTest)
#include "allocation_test.moc"
