#include "core/tasks/task.h"

#include "core/base/input_error.h"

#include <algorithm>

namespace lrlab {

TaskInfo describeTask(const Task& task) {
    const ModelKind& kind = modelKind(task.model);
    if (kind.needsData != task.data.has_value()) {
        throw InputError("data", kind.needsData
                                     ? cat("missing; the ", kind.name, " model needs data to train on")
                                     : cat("the ", kind.name, " model takes no data; remove this"));
    }
    TaskInfo info;
    if (task.data) {
        info.data = under("data", [&] { return dataSource(*task.data).describe(*task.data); });
    }
    info.model = under("model", [&] { return kind.layout(task.model, info.data); });
    return info;
}

bool dependsOnSeed(const Task& task) { return task.data || task.model.number("noise") > 0; }

std::int64_t batchRows(const Spec& data, const DataInfo& info) {
    return std::min(data.whole("batch_size"), info.trainingRows);
}

Step stepsPerEpoch(const Spec& data, const DataInfo& info, std::int64_t accumulate) {
    return std::max<Step>(1, info.trainingRows / (data.whole("batch_size") * accumulate));
}

} // namespace lrlab
