#pragma once

#include "core/engine/local_link.h"
#include "core/experiments/run.h"
#include "core/store/safetensors.h"
#include "tests/support/fixtures.h"

// Runs on the built-in engine, in this process.
namespace lrlab::test {

/// With `tensorUpdates`, it takes the path that a GPU does.
inline RunRecord train(const PlanPtr& plan, RunOptions options = {}, bool tensorUpdates = false) {
    LocalLink link({"cpu", 1, tensorUpdates});
    options.fetchWeights = options.fetchCheckpoint = options.sampleGroups = true;
    Run run(plan, link.sender(), std::move(options));
    conduct(run, link);
    return run.record();
}

inline RunRecord train(const std::string& members, bool tensorUpdates = false) {
    return train(planOf(members), {}, tensorUpdates);
}

inline RunRecord resume(const PlanPtr& plan, const RunRecord& stopped, Step stopAt = never) {
    return train(plan, {.stopAt = stopAt, .resume = {{stopped.checkpoint, stopped.loss}}});
}

/// The bytes of one of the run's final tensors.
inline std::string tensorOf(const RunRecord& record, const std::string& name) {
    return std::string(parseSafetensors(record.weights).tensors.at(name).bytes);
}

} // namespace lrlab::test
