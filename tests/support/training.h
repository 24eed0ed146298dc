#pragma once

#include "core/client/run.h"
#include "core/engine/local_link.h"
#include "core/store/safetensors.h"
#include "tests/support/fixtures.h"
#include "tests/support/operation_recorder.h"

// Runs on the built-in engine, in this process.
namespace lrlab::test {

inline const EngineOptions oneCore{"cpu", 1};
inline const EngineOptions byAutograd{"cpu", 1, Stepping::Autograd};
/// The path that a GPU takes, recorded and replayed as a CUDA graph is.
inline const EngineOptions asOnGpu{"cpu", 1, Stepping::Tensors, recordOperations};

inline RunOptions withEverything(RunOptions options = {}) {
    options.fetchWeights = options.fetchCheckpoint = options.sampleGroups = true;
    return options;
}

/// A notice, such as of a recording that failed, is an error.
inline RunRecord train(const PlanPtr& plan, RunOptions options = {}, const EngineOptions& engine = oneCore) {
    LocalLink link(engine);
    Run run(plan, link.sender(), withEverything(std::move(options)));
    conduct(run, link, [](const Event* event) {
        if (const auto* notice = std::get_if<event::Notice>(event)) {
            throw std::runtime_error(notice->message);
        }
    });
    return run.record();
}

inline RunRecord train(const std::string& members, const EngineOptions& engine = oneCore) {
    return train(planOf(members), {}, engine);
}

inline RunRecord resume(const PlanPtr& plan, const RunRecord& stopped, Step stopAt = never) {
    return train(plan, {.stopAt = stopAt, .resume = {{stopped.checkpoint, stopped.loss()}}});
}

/// The bytes of one of the run's final tensors.
inline std::string tensorOf(const RunRecord& record, const std::string& name) {
    return std::string(parseSafetensors(record.weights).tensors.at(name).bytes);
}

/// Every value of every tensor, running statistics included.
inline Numbers weightsOf(const RunRecord& record) {
    Numbers values;
    for (const auto& [name, tensor] : parseSafetensors(record.weights).tensors) {
        const auto* floats = reinterpret_cast<const float*>(tensor.bytes.data());
        if (tensor.type == "F32") {
            std::copy_n(floats, tensor.bytes.size() / sizeof(float), std::back_inserter(values));
        } else {
            values.push_back(tensor.bytes.front());
        }
    }
    return values;
}

/// A record's losses, scores and samples in one list, to compare.
inline Numbers figuresOf(const RunResult& result) {
    Numbers figures;
    for (const auto& [name, series] : result.allSeries()) {
        // The accuracy of a regression is NaN, which equals nothing.
        for (Step i = 0; i < series.size() && name != metric::accuracy; ++i) {
            figures.insert(figures.end(), {static_cast<double>(series.stepAt(i)), series.values()[i]});
        }
    }
    return figures;
}

} // namespace lrlab::test
