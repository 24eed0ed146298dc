#include "core/models/task.h"

#include "core/base/input_error.h"

#include <algorithm>

namespace lrlab {

bool needsDescription(const std::optional<Spec>& data, const std::optional<Spec>& model) {
    return isScript(model) || (data && dataSource(*data).isOwn());
}

TaskInfo describeTask(const Task& task, const std::optional<Description>& described) {
    const ModelKind& kind = modelKind(task.model);
    if (kind.needsData != task.data.has_value()) {
        throw InputError("data", kind.needsData
                                     ? cat("missing; the ", kind.name, " model needs data to train on")
                                     : cat("the ", kind.name, " model takes no data; remove this"));
    }
    TaskInfo info;
    if (described && needsDescription(task.data, task.model)) {
        info.data = described->data;
        if (isScript(task.model)) {
            info.model = {.parameters = described->parameters, .fixed = described->fixed};
        }
        if (isScript(task.model) || !described->isKnown()) {
            return info;
        }
    } else if (isScript(task.model)) {
        throw InputError("model.kind",
                         "a python model needs an engine of its own, such as python -m lrlab SCRIPT");
    } else if (task.data) {
        info.data = under("data", [&] { return dataSource(*task.data).describe(*task.data); });
    }
    info.model = under("model", [&] { return kind.layout(task.model, info.data); });
    return info;
}

bool learnsFromData(const std::optional<Spec>& model) {
    return model && (modelKind(*model).needsData || isScript(model));
}

bool dependsOnSeed(const Task& task) { return learnsFromData(task.model) || task.model.number("noise") > 0; }

std::int64_t batchRows(const Spec& data, const DataInfo& info) {
    return std::min(data.whole("batch_size"), info.trainingRows);
}

Step stepsPerEpoch(const Spec& data, const DataInfo& info, std::int64_t accumulate) {
    return std::max<Step>(1, info.trainingRows / (data.whole("batch_size") * accumulate));
}

} // namespace lrlab
