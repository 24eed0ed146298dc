#include "core/protocol/run_memory.h"

#include "core/base/input_error.h"
#include "core/optimizers/needs.h"

namespace lrlab {

double checkpointValues(const RunSetup& setup, const ModelLayout& model) {
    std::map<std::string_view, const GroupSetup*> groups;
    for (const GroupSetup& group : setup.groups) {
        for (const std::string& name : group.parameters) {
            groups[name] = &group;
        }
    }
    double values = parameterCount(model.parameters) * (setup.task.ema ? 2 : 1);
    for (const TensorInfo& parameter : model.parameters) {
        const auto group = groups.find(parameter.name);
        if (group != groups.end() && group->second->thawsAt < setup.steps) {
            double most = 0;
            for (const Stage& stage : group->second->stages) {
                most = std::max(most, stateValues(stage.optimizer, parameter.shape));
            }
            values += most;
        }
    }
    return values;
}

RunMemory requireMemory(const RunSetup& setup, const TaskInfo& info, double limit) {
    const Task& task = setup.task;
    constexpr double valueBytes = sizeof(float);
    double needed = 0;
    const auto add = [&](double values, const char* field, const std::string& what) {
        needed += values * valueBytes;
        if (needed > limit) {
            throw InputError(field, cat(what, " needs about ", byteSize(needed), " of memory, and there is ",
                                        byteSize(limit)));
        }
    };
    const double rowSize = valueCount(info.data.input);
    // A text and images stay bytes on every device, but NumPy's images may be floats.
    const bool inBytes = info.data.targets == Targets::NextBytes ||
                         (info.data.input.size() == 3 && task.data->kind().name != "npz");
    const double ofTargets =
        info.data.targets == Targets::Numbers ? static_cast<double>(info.data.classes) : 0;
    const double stored = (inBytes ? (rowSize + 1) / valueBytes : rowSize) + ofTargets;
    add(static_cast<double>(info.data.trainingRows + info.data.validationRows) * stored, "data",
        "this data set");
    const double ofData = needed;
    const double parameters = parameterCount(info.model.parameters);
    // The weights, their gradient, and the copies that sampling and validating make.
    add(4 * parameters, "model", cat("a model of ", brief(parameters), " parameters"));
    add(checkpointValues(setup, info.model) - parameters, "optimizer",
        "with this model, the optimizer's state");
    const double ofModel = needed - ofData;
    double historyLength = 0;
    double batchesHeld = 1;
    for (const GroupSetup& group : setup.groups) {
        for (const Stage& stage : group.stages) {
            if (stage.optimizer.find("history_size")) {
                const double iterations =
                    stage.optimizer.number("max_iter") * static_cast<double>(setup.steps);
                historyLength =
                    std::max(historyLength, std::min(iterations, stage.optimizer.number("history_size")));
            } else if (stage.takesWholeModel()) {
                // Hessian products keep the forward and the backward pass of a batch.
                batchesHeld = 3;
            }
        }
    }
    add(2 * historyLength * parameters, "optimizer.history_size",
        cat("with this model, a history of ", grouped(static_cast<Step>(historyLength))));
    if (task.data) {
        const auto rows = static_cast<double>(batchRows(*task.data, info.data));
        add(batchesHeld * rows * (rowSize + info.model.activations), "data.batch_size",
            cat("with this model, a batch of ", rows));
    }
    if (const Probes& probes = setup.probes; probes.every > 0) {
        // A path is kept twice over while its directions are found, and Lanczos keeps each of its vectors.
        const Step kept =
            (probes.sliceSide > 0 ? 2 * (setup.steps / probes.every + 2) : 0) + (probes.sharpness ? 48 : 0);
        add(static_cast<double>(kept + 2) * parameters +
                3 * static_cast<double>(std::min(probes.rows, info.data.trainingRows)) *
                    (rowSize + info.model.activations),
            "probes", "measuring this model along its run");
    }
    return {.data = ofData, .own = needed - ofData, .inStack = 2 * ofModel};
}

} // namespace lrlab
